#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "models/tlm/record.h"
#include "obusim/host_interface.h"
#include "sw/driver/obu_host.h"
#include "tests/platform/obu/rig.h"

namespace obu::test {

/// The host interface, and the driver in a thread of the test's.
class HostRig : public sc_core::sc_module {
public:
    struct Result : obu_host_result {
        Bytes output;
    };

    explicit HostRig(const ObuParams& params, const HostInterface::Params& sizes = {},
                     const sc_core::sc_module_name& name = "rig")
        : sc_module(name), device("device", params, sizes) {
        socket.bind(device.bus);
        device.interrupt.bind(interrupt);
        device.reset.bind(reset_pin);
    }

    /// Opens the driver, and runs `body`. One that waits for ever fails the test.
    void run(const std::function<void()>& body) {
        bool has_finished = false;
        sc_core::sc_spawn_options deep_stack;
        deep_stack.set_stack_size(1 << 20);
        const auto thread = [&] {
            const obu_host_bus bus{
                [](void* rig, std::uint32_t offset) { return static_cast<HostRig*>(rig)->read(offset); },
                [](void* rig, std::uint32_t offset, std::uint32_t value) {
                    static_cast<HostRig*>(rig)->write(offset, value);
                },
                this};
            EXPECT_EQ(obu_host_open(&driver, &bus), OBU_HOST_OK);
            body();
            has_finished = true;
            sc_core::sc_pause();
        };
        sc_core::sc_spawn(thread, "body", &deep_stack);
        sc_core::sc_start(100, sc_core::SC_SEC);
        EXPECT_TRUE(has_finished) << "the test's thread never finished";
    }

    tlm::tlm_response_status access(tlm::tlm_command command, std::uint64_t offset, void* data, unsigned size,
                                    Bytes enables = {}) {
        tlm::tlm_generic_payload payload;
        describe(payload, command, offset, data, size);
        payload.set_byte_enable_ptr(enables.empty() ? nullptr : enables.data());
        payload.set_byte_enable_length(enables.size());
        sc_core::sc_time delay;
        socket->b_transport(payload, delay);
        wait(delay);
        after_access();
        return payload.get_response_status();
    }

    static void describe(tlm::tlm_generic_payload& payload, tlm::tlm_command command, std::uint64_t offset,
                         void* data, unsigned size) {
        payload.set_command(command);
        payload.set_address(offset);
        payload.set_data_ptr(static_cast<unsigned char*>(data));
        payload.set_data_length(size);
        payload.set_streaming_width(size);
    }

    std::uint32_t read(std::uint32_t offset) {
        std::uint32_t word = 0;
        EXPECT_EQ(access(tlm::TLM_READ_COMMAND, offset, &word, 4), tlm::TLM_OK_RESPONSE) << offset;
        return word;
    }

    void write(std::uint32_t offset, std::uint32_t word) {
        EXPECT_EQ(access(tlm::TLM_WRITE_COMMAND, offset, &word, 4), tlm::TLM_OK_RESPONSE) << offset;
    }

    void await_interrupt() {
        if (!interrupt.read()) {
            wait(interrupt.posedge_event());
        }
    }

    /// It polls only on an interrupt, unless it has results left from the last.
    Result next_result(std::size_t room = 4096) {
        Result result{{}, Bytes(room)};
        while (!obu_host_poll(&driver, &result, result.output.data(), room)) {
            await_interrupt();
        }
        result.output.resize(result.status == OBU_HOST_STATUS_DONE ? result.output_bytes : 0);
        return result;
    }

    /// Takes what a submission returned.
    Result result_of(obu_host_error error) {
        EXPECT_EQ(error, OBU_HOST_OK);
        return next_result();
    }

    obu_host_error submit(const Bytes& message, std::uint32_t tag = 0) {
        return obu_host_verify(&driver, tag, message.data(), message.size(), 0);
    }

    Outcome verify(const Bytes& message) {
        const Result result = result_of(submit(message));
        EXPECT_EQ(result.status, OBU_HOST_STATUS_DONE);
        return static_cast<Outcome>(result.outcome);
    }

    Result sign(const Bytes& payload, std::uint32_t options = 0, Psid psid = kCam) {
        return result_of(obu_host_sign(&driver, 0, psid, payload.data(), payload.size(), options));
    }

    void pulse_reset() {
        reset_pin.write(true);
        wait(30, sc_core::SC_NS);
        reset_pin.write(false);
    }

    HostInterface device;
    tlm_utils::simple_initiator_socket<HostRig> socket{"socket"};
    sc_core::sc_signal<bool> interrupt{"interrupt"};
    sc_core::sc_signal<bool, sc_core::SC_MANY_WRITERS> reset_pin{"reset_pin"};
    obu_host driver{};
    std::function<void()> after_access = [] {};
};

}  // namespace obu::test
