#include "models/fabric/register_set/register_bank.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/slots/firmware_fault.h"
#include "models/tlm/clock.h"

namespace obu {
namespace {

constexpr std::uint64_t kConstantPorts = 16;

// The faults' texts are kept out of line, as an access that succeeds is the simulator's most frequent call.

[[gnu::cold]] bool refuse(const RegisterSpec* spec, std::uint64_t number, bool reads, PortAccess& effects) {
    if (spec == nullptr) {
        effects.fault = fmt::format("{} unmapped port {:02X}", reads ? "read of" : "write to", number);
    } else {
        effects.fault =
            (reads ? "read of write-only register " : "write to read-only register ") + spec->name;
    }
    return false;
}

[[gnu::cold]] bool fail_read(const RegisterSpec& spec, const FirmwareFault& fault, PortAccess& effects) {
    effects.fault = fmt::format("read of {} {}", spec.name, fault.what());
    return false;
}

/// The text begins with "ENGINE_VERIFY", or with "value 3F in COMMAND".
[[gnu::cold]] bool fail_write(const RegisterSpec& spec, std::uint8_t written, const FirmwareFault& fault,
                              PortAccess& effects) {
    const auto named = std::find_if(spec.values.begin(), spec.values.end(),
                                    [written](const auto& value) { return value.value == written; });
    effects.fault = named != spec.values.end()
                        ? fmt::format("{} {}", named->name, fault.what())
                        : fmt::format("value {:02X} in {} {}", written, spec.name, fault.what());
    return false;
}

}  // namespace

RegisterBank::RegisterBank(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(*this);
    for (const auto& spec : register_map()) {
        ports_[spec.port].spec = &spec;
    }
    for (const auto& group : register_groups()) {
        for (const auto& reg : group.registers) {
            for (unsigned byte = 0; byte < reg.bytes; ++byte) {
                auto& port = ports_[static_cast<unsigned>(reg.first_port) + byte];
                port.reg = reg.first_port;
                port.byte = byte;
            }
        }
    }
}

void RegisterBank::on_read(Reg reg, const Reader& reader) {
    for (auto port = static_cast<std::size_t>(reg); ports_[port].reg == reg; ++port) {
        ports_[port].read = reader;
    }
}

void RegisterBank::on_write(Reg reg, const Writer& writer) {
    for (auto port = static_cast<std::size_t>(reg); ports_[port].reg == reg; ++port) {
        ports_[port].write = writer;
    }
}

void RegisterBank::on_latching_read(Reg reg, const Reader& reader) {
    on_read(reg, [reader, &latch = latches_[static_cast<std::size_t>(reg)]](const Access& access) {
        if (access.is_debug) {
            return reader(access);
        }
        if (access.byte == 0) {
            access.effects.is_steady = false;
            latch = reader(access);
        }
        return latch;
    });
}

void RegisterBank::set_constant(Reg reg, std::uint64_t value) {
    on_read(reg, [value](const Access&) { return value; });
    for (auto port = static_cast<std::size_t>(reg); ports_[port].reg == reg; ++port) {
        ports_[port].constant = static_cast<std::uint8_t>(value >> (8 * ports_[port].byte));
        plain_reads_[port] = &ports_[port].constant;
    }
}

void RegisterBank::show(Reg reg, const std::uint8_t& byte) {
    on_read(reg, [&byte](const Access&) { return byte; });
    plain_reads_[static_cast<std::size_t>(reg)] = &byte;
}

void RegisterBank::keep(Reg reg, std::uint8_t& byte) {
    show(reg, byte);
    on_write(reg, [&byte](const Access& access, std::uint8_t value) { write_cell(access, byte, value); });
    plain_writes_[static_cast<std::size_t>(reg)] = &byte;
}

void RegisterBank::observe_reads(Reg reg, Observer observer) {
    plain_reads_[static_cast<std::size_t>(reg)] = nullptr;
    Reader& hook = ports_[static_cast<std::size_t>(reg)].read;
    hook = [read = std::move(hook), observer = std::move(observer)](const Access& access) {
        const std::uint64_t value = read(access);
        if (!access.is_debug) {
            observer(static_cast<std::uint8_t>(value), access.time);
        }
        return value;
    };
}

void RegisterBank::observe_writes(Reg reg, Observer observer) {
    plain_writes_[static_cast<std::size_t>(reg)] = nullptr;
    Writer& hook = ports_[static_cast<std::size_t>(reg)].write;
    hook = [write = std::move(hook), observer = std::move(observer)](const Access& access,
                                                                     std::uint8_t value) {
        write(access, value);
        observer(value, access.time);
    };
}

void RegisterBank::end_of_elaboration() {
    for (const auto& spec : register_map()) {
        const auto& port = ports_[spec.port];
        if (static_cast<bool>(port.read) == (spec.access == RegisterAccess::Write) ||
            static_cast<bool>(port.write) == (spec.access == RegisterAccess::Read)) {
            throw std::logic_error("the hooks of " + spec.name + " do not match the register map");
        }
    }
}

inline bool RegisterBank::read(std::uint8_t number, std::uint8_t& value, SimTime time, bool is_debug,
                               PortAccess& effects) {
    const auto& port = ports_[number];
    if (!port.read) {
        return refuse(port.spec, number, true, effects);
    }
    effects.is_steady = effects.is_silent = true;
    present_ = is_debug ? std::nullopt : std::optional(Touch{effects.origin, static_cast<Reg>(number)});
    try {
        value = static_cast<std::uint8_t>(port.read({time, port.byte, is_debug, effects}) >> (8 * port.byte));
        return true;
    } catch (const FirmwareFault& fault) {
        return fail_read(*port.spec, fault, effects);
    }
}

bool RegisterBank::read_port(std::uint8_t number, std::uint8_t& value, SimTime time, PortAccess& effects) {
    return read(number, value, time, false, effects);
}

bool RegisterBank::write_port(std::uint8_t number, std::uint8_t value, SimTime time, PortAccess& effects) {
    const auto& port = ports_[number];
    if (!port.write) {
        return refuse(port.spec, number, false, effects);
    }
    present_ = {effects.origin, static_cast<Reg>(number)};
    try {
        port.write({time, port.byte, false, effects}, value);
        return true;
    } catch (const FirmwareFault& fault) {
        return fail_write(*port.spec, value, fault, effects);
    }
}

void RegisterBank::serve(tlm::tlm_generic_payload& payload, SimTime time, bool is_debug) {
    auto* extension = payload.get_extension<PortAccess>();
    auto& effects = extension != nullptr ? *extension : unheard_;
    auto number = payload.get_address();
    if (number - kConstantPortBase < kConstantPorts) {
        number -= kConstantPortBase;
    }
    if (payload.get_data_length() != 1) {
        effects.fault = "a port is one byte wide";
        payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    } else if (number >= ports_.size() || ports_[number].spec == nullptr) {
        refuse(nullptr, number, payload.is_read(), effects);
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    } else {
        const auto port = static_cast<std::uint8_t>(number);
        std::uint8_t& value = *payload.get_data_ptr();
        const bool is_done = payload.is_read() ? read(port, value, time, is_debug, effects)
                                               : write_port(port, value, time, effects);
        payload.set_response_status(is_done ? tlm::TLM_OK_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE);
    }
}

void RegisterBank::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    serve(payload, now() + to_sim_time(delay), false);
}

tlm::tlm_sync_enum RegisterBank::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                                 sc_core::sc_time& delay) {
    b_transport(payload, delay);
    return tlm::TLM_COMPLETED;
}

unsigned RegisterBank::transport_dbg(tlm::tlm_generic_payload& payload) {
    if (!payload.is_read()) {
        return 0;
    }
    serve(payload, now(), true);
    return payload.is_response_ok() ? 1 : 0;
}

}  // namespace obu
