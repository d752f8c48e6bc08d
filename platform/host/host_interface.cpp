#include "obusim/host_interface.h"

#include <fmt/core.h>

#include "models/tlm/report_types.h"
#include "platform/host/dispatcher.h"

namespace obu {
namespace {

using WindowAccess = host::Window::Access;

tlm::tlm_response_status response_to(WindowAccess access, const tlm::tlm_generic_payload& payload) {
    switch (access) {
        case WindowAccess::Unmapped:
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
        case WindowAccess::ReadOnly:
            return tlm::TLM_COMMAND_ERROR_RESPONSE;
        case WindowAccess::NotAWord:
            return payload.get_byte_enable_ptr() != nullptr ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
                                                            : tlm::TLM_BURST_ERROR_RESPONSE;
        default:
            return tlm::TLM_OK_RESPONSE;
    }
}

}  // namespace

struct HostInterface::Parts : sc_core::sc_module {
    OBU_HAS_PROCESS(Parts);

    Parts(const sc_core::sc_module_name& name, HostInterface& owner, const ObuParams& module_params,
          const Params& params)
        : sc_module(name),
          pins(owner),
          data_bytes(params.data_bytes),
          window(params.ring_entries, params.data_bytes),
          module("security", module_params, probes),
          clock(module_params.module_clock_mhz),
          dispatcher("dispatcher", module_params, window, module, probes),
          target(
              owner.bus, [this](auto& payload, SimTime time) { return serve(payload, time); },
              [this](auto& payload) { return debug(payload); }) {
        SC_METHOD(drive_interrupt);
        sensitive << changed << dispatcher.completed;
        SC_METHOD(follow_reset);
        sensitive << pins.reset;
    }

    /// A cycle for the address, then a word a cycle.
    SimTime serve(tlm::tlm_generic_payload& payload, SimTime start) {
        const std::size_t size = payload.get_data_length();
        const SimTime end = start + clock.time(1 + (size + host::kWordBytes - 1) / host::kWordBytes);
        if (payload.get_streaming_width() != 0 && payload.get_streaming_width() < size) {
            payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
            return end;
        }
        const ByteSpan enables(payload.get_byte_enable_ptr(), payload.get_byte_enable_ptr() != nullptr
                                                                  ? payload.get_byte_enable_length()
                                                                  : 0);
        WindowAccess access = WindowAccess::Done;
        if (payload.is_read()) {
            access = window.read(payload.get_address(), payload.get_data_ptr(), size, enables);
        } else if (payload.is_write()) {
            access = window.write(payload.get_address(), {payload.get_data_ptr(), size}, enables);
        }
        payload.set_response_status(response_to(access, payload));
        if (payload.is_write() && payload.get_address() < host::kCommandRing) {
            follow_register_write(access, end);
        }
        return end;
    }

    void follow_register_write(WindowAccess access, SimTime time) {
        if (access == WindowAccess::Reset) {
            reset_all();
        }
        dispatcher.ring(time);
        changed.notify(sc_core::SC_ZERO_TIME);
        if (access == WindowAccess::BadIndex) {
            const auto text = fmt::format(
                "{}: a write took COMMAND_TAIL or COMPLETION_HEAD back, or past what its ring holds, and is "
                "ignored; both count on for ever, and are no index into the ring",
                pins.name());
            SC_REPORT_WARNING(report_type::kHost, text.c_str());
        }
    }

    /// It reads all, and writes only the memories.
    unsigned debug(tlm::tlm_generic_payload& payload) {
        const std::uint64_t offset = payload.get_address();
        const unsigned size = payload.get_data_length();
        const bool is_done =
            payload.is_read()
                ? window.read(offset, payload.get_data_ptr(), size) == WindowAccess::Done
                : payload.is_write() && offset >= host::kCommandRing &&
                      window.write(offset, {payload.get_data_ptr(), size}) == WindowAccess::Done;
        return is_done ? size : 0;
    }

    void reset_all() {
        window.reset();
        dispatcher.reset();
        module.reset();
    }

    void drive_interrupt() { pins.interrupt.write(window.interrupt()); }

    void follow_reset() {
        if (pins.reset.read()) {
            reset_all();
        }
        window.hold(pins.reset.read());
        changed.notify(sc_core::SC_ZERO_TIME);
    }

    HostInterface& pins;
    std::uint32_t data_bytes;
    host::Window window;
    ObuProbes probes;
    SecurityModule module;
    Clock clock;
    Dispatcher dispatcher;
    InstantTarget target;
    sc_core::sc_event changed;
};

HostInterface::HostInterface(const sc_core::sc_module_name& name, const ObuParams& module_params,
                             const Params& params)
    : sc_module(name), parts_(std::make_unique<Parts>("parts", *this, module_params, params)) {}

HostInterface::~HostInterface() = default;

std::uint64_t HostInterface::window_bytes() const {
    return std::uint64_t{host::kData} + parts_->data_bytes;
}

ObuProbes& HostInterface::probes() {
    return parts_->probes;
}

const SecurityModule& HostInterface::module() const {
    return parts_->module;
}

void HostInterface::allow_lead_until(SimTime time) {
    parts_->module.allow_lead_until(time);
}

}  // namespace obu
