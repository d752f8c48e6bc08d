#pragma once

#include <gtest/gtest.h>
#include <tlm_utils/simple_target_socket.h>

#include <string>

#include "models/processors/controller/controller.h"
#include "models/tlm/has_process.h"
#include "tests/models/processors/picoblaze/words.h"
#include "tests/support/own_process.h"

namespace obu::test {

/// The ports of the test bench. A read of any other gives the status, and a write is only logged.
enum Port : std::uint8_t {
    kStatus,
    kLog,
    /// Lowers the interrupt line.
    kAcknowledge,
    kSleep,
    /// Raises the line after alarm_delay(value).
    kAlarm,
    kBroken,
};

constexpr SimTime ns(std::int64_t count) {
    return SimTime(1000 * count);
}
constexpr SimTime alarm_delay(std::uint8_t value) {
    return ns(10 * value) + SimTime(1);
}

/// From `time` on, the status register and the interrupt line are thus.
struct Change {
    SimTime time;
    std::uint8_t status;
    bool line;
};

inline std::string log_line(SimTime time, unsigned port, unsigned value) {
    return std::to_string(time.count() / 1000) + " ns: " + std::to_string(port) + "=" +
           std::to_string(value) + "\n";
}

class Bench : public sc_core::sc_module {
public:
    Controller controller;
    std::string log;
    std::uint64_t reads = 0;
    SimTime work{};

    OBU_HAS_PROCESS(Bench);
    Bench(const sc_core::sc_module_name& name, const Machine& params, std::vector<Change> script = {})
        : Bench(name, {params.clock_mhz, params.skip_idle_loops},
                std::make_unique<Core>(params, Core::Mode::Checked), std::move(script)) {}
    Bench(const sc_core::sc_module_name& name, const Controller::Params& params,
          std::unique_ptr<Processor> core, std::vector<Change> script = {})
        : sc_module(name), controller("controller", params, std::move(core)), script_(std::move(script)) {
        socket_.register_b_transport(this, &Bench::transport);
        controller.ports.bind(socket_);
        controller.interrupt.bind(line_);
        controller.activity.connect([this](const Activity& span) { work += span.end - span.start; });
        SC_THREAD(play);
        SC_METHOD(ring);
        sensitive << alarm_;
        dont_initialize();
    }

private:
    void play() {
        for (const Change& change : script_) {
            wait(to_sc_time(change.time - now()));
            // Arrives late within its moment, as the end of a chain of signals would.
            wait(sc_core::SC_ZERO_TIME);
            wait(sc_core::SC_ZERO_TIME);
            status_ = change.status;
            line_ = change.line;
        }
    }

    void ring() { line_ = true; }

    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        PortAccess& access = *payload.get_extension<PortAccess>();
        std::uint8_t& data = *payload.get_data_ptr();
        const auto port = payload.get_address();
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        if (payload.is_read()) {
            data = status_;
            access.is_steady = true;
            ++reads;
            return;
        }
        log += log_line(now() + to_sim_time(delay), port, data);
        access.sleep = port == kSleep;
        if (port == kAcknowledge) {
            line_ = false;
        } else if (port == kAlarm) {
            alarm_.notify(delay + to_sc_time(alarm_delay(data)));
        } else if (port == kBroken) {
            access.fault = "write to read-only register BROKEN";
            payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
        }
    }

    tlm_utils::simple_target_socket<Bench> socket_{"socket"};
    sc_core::sc_signal<bool, sc_core::SC_UNCHECKED_WRITERS> line_{"line"};
    sc_core::sc_event alarm_;
    std::vector<Change> script_;
    std::uint8_t status_ = 0;
};

}  // namespace obu::test
