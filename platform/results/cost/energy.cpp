#include "platform/results/cost/energy.h"

#include <algorithm>

#include "platform/results/cost/area.h"
#include "platform/results/cost/technology.h"

namespace obu {
namespace {

/// Of a busy cycle's energy, what the clock tree and the flip-flops draw when nothing else switches.
constexpr Estimate kIdleClockShare{0.3, 0.15, 0.5};
/// Of a block's leakage, what passes its open power switches.
constexpr Estimate kLeakageWhileOff{0.05, 0.01, 0.2};
/// To charge a block again takes as much energy as this many busy cycles.
constexpr Estimate kWakingCycles{10, 3, 30};

class Ledger {
public:
    Ledger(const CostTable& table, double seconds)
        : table_(table), costs_(unit_costs(table.technology)), seconds_(seconds) {
        for (const char* cause : {"switching", "memory_access", "idle_clock", "waking", "leakage"}) {
            add_to(energy_.causes_mj, cause, Estimate{});
        }
    }

    void add_clocked(const BillLine& line) {
        const Technology& technology = table_.technology;
        const bool is_off_when_idle = line.can_power_off && technology.has_power_gating;
        const auto [cycle_j, accessed_bits] = busy_cycle(line);
        book(line.powered_as, "switching", line.busy_cycles, cycle_j);
        add_accesses(line.powered_as, line.busy_cycles * accessed_bits);
        if (is_off_when_idle) {
            book(line.powered_as, "waking", static_cast<double>(line.jobs), times(cycle_j, kWakingCycles));
        } else if (!technology.has_clock_gating) {
            book(line.powered_as, "idle_clock", idle_s(line) * line.clock_mhz * 1e6,
                 times(cycle_j, kIdleClockShare));
        }
    }

    void add_accesses(std::string_view block, double bits) {
        book(block, "memory_access", bits, costs_.memory_access_j);
    }

    void add_leakage(const Bill& bill) {
        if (table_.static_power_mw) {
            book("static", "leakage", seconds_, exactly(*table_.static_power_mw / 1e3));
        } else {
            for (const BillLine& line : bill.logic) {
                book("static", "leakage", 1, leakage_j(line));
            }
        }
        const auto& typed_mw = table_.static_mw_per_memory_bit;
        for (const MemoryBlock& memory : bill.memories) {
            book("memory", "leakage", static_cast<double>(memory.bits) * seconds_,
                 typed_mw ? exactly(*typed_mw / 1e3) : costs_.memory_bit_leakage_w);
        }
    }

    Energy close() {
        energy_.total_mj = seconds_ > 0 ? sum_of(energy_.blocks_mj) : std::nullopt;
        return energy_;
    }

private:
    struct BusyCycle {
        Amount joules;
        double accessed_bits = 0;
    };

    /// Of one instance. A typed-in figure covers the accesses to memory, and the lines that switch with it.
    BusyCycle busy_cycle(const BillLine& line) const {
        if (line.typed_power_mw) {
            const double clock_mhz = table_.power_clock_mhz.value_or(line.usual_clock_mhz);
            return {exactly(1e-9 * *line.typed_power_mw / clock_mhz)};
        }
        if (line.energy_nj_per_cycle) {
            return {exactly(1e-9 * *line.energy_nj_per_cycle)};
        }
        return {times(gates_of(line, table_), line.activity / std::max(line.count, 1U) * costs_.gate_j),
                line.memory_bits_per_cycle};
    }

    /// Of all instances together.
    double idle_s(const BillLine& line) const { return std::max(0.0, line.count * seconds_ - line.busy_s); }

    Amount leakage_j(const BillLine& line) const {
        const Amount gates = gates_of(line, table_);
        // Whoever knows a block's power but not its size has measured its leakage with it.
        const bool is_typed = line.energy_nj_per_cycle || line.typed_power_mw;
        if (line.count == 0 || (!gates && is_typed)) {
            return Estimate{};
        }
        const Estimate powered_s = line.can_power_off && table_.technology.has_power_gating
                                       ? exactly(line.busy_s) + idle_s(line) * kLeakageWhileOff
                                       : exactly(line.count * seconds_);
        return times(gates, 1.0 / line.count * powered_s * costs_.gate_leakage_w);
    }

    void book(std::string_view block, std::string_view cause, double count, const Amount& each_j) {
        const Amount mj = count > 0 ? times(each_j, exactly(1e3 * count)) : Estimate{};
        add_to(energy_.blocks_mj, block, mj);
        add_to(energy_.causes_mj, cause, mj);
    }

    const CostTable& table_;
    UnitCosts costs_;
    double seconds_;
    Energy energy_;
};

}  // namespace

Energy energy_of(const Bill& bill, const CostTable& table, SimTime window) {
    Ledger ledger(table, to_seconds(window));
    for (const BillLine& line : bill.logic) {
        ledger.add_clocked(line);
    }
    if (const std::string cache(kBlockNames[static_cast<std::size_t>(Block::Cache)]);
        table.power_mw.count(cache) == 0) {
        ledger.add_accesses(cache, bill.looked_up_bits);
    }
    ledger.add_leakage(bill);
    return ledger.close();
}

}  // namespace obu
