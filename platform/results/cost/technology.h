#pragma once

#include <optional>
#include <string_view>

#include "obusim/circuit.h"
#include "platform/results/cost/cost_table.h"

namespace obu {

/// What a gate and a bit of memory cost in one technology.
struct UnitCosts {
    double volts;
    double um2_per_gate;
    /// In a cycle of a busy datapath.
    Estimate gate_j;
    /// For each bit that is read or written.
    Estimate memory_access_j;
    Estimate gate_leakage_w;
    Estimate memory_bit_leakage_w;
};

UnitCosts unit_costs(const Technology& technology);

bool is_same_unit(std::string_view one, std::string_view other);
/// How many GE one of this unit of area is, if the table says so or the unit's name tells.
std::optional<Estimate> gates_in(std::string_view unit, const CostTable& table);

}  // namespace obu
