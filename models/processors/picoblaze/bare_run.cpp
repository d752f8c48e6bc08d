#include "models/processors/picoblaze/bare_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/processors/picoblaze/core.h"
#include "models/processors/picoblaze/location.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// Constant inputs, and outputs numbered by instruction.
class BenchPorts final : public ProcessorPorts {
public:
    BenchPorts(const BareBench& bench, const Core& core, const std::uint64_t& entries,
               const std::function<void(const BareOutput&)>& on_output)
        : bench_(bench), core_(core), entries_(entries), on_output_(on_output) {}

    bool input(std::uint8_t port, std::uint8_t& value) override {
        value = bench_.inputs[port];
        return true;
    }

    bool output(std::uint8_t port, std::uint8_t value, bool is_constant) override {
        on_output_({core_.slot() - entries_, is_constant, port, value});
        return true;
    }

private:
    const BareBench& bench_;
    const Core& core_;
    /// Slots that went to entering an interrupt.
    const std::uint64_t& entries_;
    const std::function<void(const BareOutput&)>& on_output_;
};

}  // namespace

BareResult run_bare(const PicoBlazeParams& params, const BareBench& bench,
                    const std::function<void(const BareOutput&)>& on_output) {
    Core core(params, Core::Mode::Silicon);
    BareResult result;
    auto request = bench.interrupts.begin();
    bool line = false;
    std::uint64_t entries = 0;
    BenchPorts ports(bench, core, entries, on_output);
    while (!result.halted && result.instructions < bench.max_instructions) {
        const bool is_entry = core.state().entry_due;
        for (; !is_entry && request != bench.interrupts.end() && *request <= result.instructions + 1;
             ++request) {
            line = true;
        }
        const bool has_request = request != bench.interrupts.end();
        const std::uint64_t last =
            std::min({bench.max_instructions, has_request ? *request - 1 : UINT64_MAX, UINT64_MAX - entries});
        const Core::Stop stop = core.run(last + entries, line, ports);
        if (is_entry) {
            ++entries;
            line = false;
        }
        result.instructions = core.slot() - entries;

        if (stop == Core::Stop::JumpToItself && !core.state().entry_due) {
            result.halted = !has_request || !core.state().interrupts_enabled;
            if (!result.halted) {
                core.idle_until(last + entries);
                result.instructions = last;
            }
        } else if (stop == Core::Stop::Fault) {
            throw SimulationError(fmt::format("{}: {} at instruction {}",
                                              location_of(params.program, core.last_address()), core.fault(),
                                              result.instructions));
        }
    }
    result.resets = core.resets();
    result.last_address = core.last_address();
    return result;
}

}  // namespace obu
