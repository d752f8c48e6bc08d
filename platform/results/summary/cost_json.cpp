#include "platform/results/summary/cost_json.h"

#include "platform/results/cost/technology.h"

namespace obu {
namespace {

using Json = nlohmann::ordered_json;

Json part_of(const Amount& amount, double Estimate::* part = &Estimate::value) {
    return amount ? Json((*amount).*part) : Json();
}

Json parts_of(const std::vector<CostItem>& items, double Estimate::* part = &Estimate::value) {
    Json json = Json::object();
    for (const auto& [name, amount] : items) {
        json[name] = part_of(amount, part);
    }
    return json;
}

}  // namespace

Json area_json(const Summary& summary) {
    const Area& area = summary.area;
    Json published = Json::object();
    for (const BillLine& line : summary.bill.logic) {
        for (const auto& [unit, amount] : line.is_unpublished ? std::vector<AreaFigure>() : line.published) {
            published[line.type][unit] = amount;
        }
    }
    Json memories = Json::object();
    for (const MemoryBlock& memory : summary.bill.memories) {
        memories[memory.name] = memories.value(memory.name, std::uint64_t{0}) + memory.bits;
    }
    return {{"total", part_of(area.total)},
            {"low", part_of(area.total, &Estimate::low)},
            {"high", part_of(area.total, &Estimate::high)},
            {"unit", area.unit},
            {"is_estimate", !area.total || area.total->low < area.total->high},
            {"silicon_mm2", area.silicon_mm2 ? Json(*area.silicon_mm2) : Json()},
            {"blocks", parts_of(area.blocks)},
            {"blocks_low", parts_of(area.blocks, &Estimate::low)},
            {"blocks_high", parts_of(area.blocks, &Estimate::high)},
            {"pool", parts_of(area.pool)},
            {"published", published},
            {"other_units", parts_of(area.other_units)},
            {"memory_bits", area.memory_bits},
            {"memories", memories},
            {"memory_blocks", parts_of(area.memories)},
            {"memory_blocks_low", parts_of(area.memories, &Estimate::low)},
            {"memory_blocks_high", parts_of(area.memories, &Estimate::high)}};
}

Json energy_json(const Summary& summary) {
    const Technology& technology = summary.params.costs.technology;
    const Amount each_uj = summary.energy_per_verified_uj();
    Json published = Json::object();
    for (const BillLine& line : summary.bill.logic) {
        if (line.published_power_mw) {
            published[line.type] = *line.published_power_mw;
        }
    }
    return {{"per_verified_uj", part_of(each_uj)},
            {"low_uj", part_of(each_uj, &Estimate::low)},
            {"high_uj", part_of(each_uj, &Estimate::high)},
            {"mean_power_mw", part_of(summary.mean_power_mw())},
            {"total_mj", part_of(summary.energy.total_mj)},
            {"node_nm", technology.node_nm},
            {"volts", unit_costs(technology).volts},
            {"blocks_mj", parts_of(summary.energy.blocks_mj)},
            {"causes_mj", parts_of(summary.energy.causes_mj)},
            {"published_mw", published}};
}

}  // namespace obu
