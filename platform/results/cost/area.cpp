#include "platform/results/cost/area.h"

#include "models/lib/base/text.h"
#include "platform/results/cost/technology.h"

namespace obu {
namespace {

/// What the switches in a block's supply add to it.
constexpr Estimate kWithPowerSwitches{1.05, 1.02, 1.15};

std::string unit_of(const CostTable& table) {
    return trim(table.area_unit).empty() ? "kGE" : std::string(trim(table.area_unit));
}

Amount typed_area(const BillLine& line) {
    return line.typed_area ? Amount(exactly(*line.typed_area)) : std::nullopt;
}

Estimate switch_factor(const BillLine& line, const CostTable& table) {
    return line.can_power_off && table.technology.has_power_gating ? kWithPowerSwitches : exactly(1);
}

Amount in_unit(const Amount& gates, const Amount& gates_per_unit) {
    if (gates && gates->high == 0) {
        return gates;
    }
    if (!gates || !gates_per_unit) {
        return std::nullopt;
    }
    return Estimate{gates->value / gates_per_unit->value, gates->low / gates_per_unit->high,
                    gates->high / gates_per_unit->low};
}

Amount line_area(const BillLine& line, const CostTable& table, const std::string& unit) {
    const bool is_absent = line.count == 0 || (line.gates && line.gates->high == 0);
    if (const Amount typed = typed_area(line); typed || is_absent) {
        return is_absent ? Estimate{} : line.count * *typed;
    }
    if (!line.published.empty() && is_same_unit(line.published.front().unit, unit)) {
        const double amount = line.published.front().amount;
        return line.count * (line.is_unpublished ? ge::assumed(amount) : exactly(amount)) *
               switch_factor(line, table);
    }
    return in_unit(gates_of(line, table), gates_in(unit, table));
}

}  // namespace

Amount gates_of(const BillLine& line, const CostTable& table) {
    const bool is_absent = line.gates && line.gates->high == 0;
    const Amount typed = is_absent ? Amount() : times(typed_area(line), gates_in(unit_of(table), table));
    return times(typed ? typed : times(line.gates, switch_factor(line, table)), exactly(line.count));
}

Area area_of(const Bill& bill, const CostTable& table) {
    Area area;
    area.unit = unit_of(table);
    const Amount gates_per_unit = gates_in(area.unit, table);
    for (const BillLine& line : bill.logic) {
        const Amount amount_of_line = line_area(line, table, area.unit);
        add_to(area.blocks, line.block, amount_of_line);
        if (line.block == "engine") {
            add_to(area.pool, line.type, amount_of_line);
        }
        const bool is_processor =
            line.block == "engine" || line.block == "signing_engine" || line.block == "controller";
        for (const auto& [unit, amount] : line.published) {
            if (is_processor && !is_same_unit(unit, area.unit)) {
                add_to(area.other_units, unit, exactly(line.count * amount));
            }
        }
    }
    for (const MemoryBlock& memory : bill.memories) {
        const auto& each = table.area_per_memory_bit;
        add_to(area.memories, memory.name,
               each ? exactly(*each * static_cast<double>(memory.bits))
                    : in_unit(ge::memory(memory.bits), gates_per_unit));
        area.memory_bits += memory.bits;
    }
    area.blocks.push_back({"memory", sum_of(area.memories)});
    area.total = sum_of(area.blocks);
    if (const Amount gates = times(area.total, gates_per_unit)) {
        area.silicon_mm2 = gates->value * unit_costs(table.technology).um2_per_gate / 1e6;
    }
    return area;
}

}  // namespace obu
