#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/events.h"
#include "platform/config/keys/keys.h"

namespace obu {
namespace {

/// Calls `store` unless the key is 0, which stands for a cost that is not given.
Key& add_cost(KeyTable& keys, const std::string& name, const std::string& unit, const std::string& meaning,
              const std::function<void(double)>& store) {
    constexpr double kMaxCost = 1e12;
    return keys.add(number_key(name, 0, 0, kMaxCost, unit, meaning + "; 0 if not given."),
                    [store](const KeyValue& value) {
                        if (std::get<double>(value) > 0) {
                            store(std::get<double>(value));
                        }
                    });
}

void add_technology_keys(KeyTable& keys, Technology& technology) {
    keys.number("cost.node_nm", technology.node_nm, Technology::kFinestNodeNm, Technology::kCoarsestNodeNm,
                "nm", "The process, for energy and for areas in mm². It changes no clock.");
    keys.number("cost.volts", technology.volts, 0, 5, "V", "The supply; 0: the node's usual one.");
    keys.number("cost.leakage_nw", technology.leakage_nw, 0, 1e6, "nW",
                "What one gate equivalent leaks; 0: what is typical of the node.");
    keys.flag("cost.clock_gating", technology.has_clock_gating, "An idle block's clock stands still.");
    keys.flag("cost.power_gating", technology.has_power_gating,
              "Idle engines, hosts, hash unit and cipher are switched off. Memories stay on.");
}

void add_block_keys(KeyTable& keys, Settings& settings, std::string_view table_name,
                    const std::vector<std::string_view>& blocks, const std::string& unit,
                    fmt::format_string<const std::string_view&> meaning,
                    std::map<std::string, double>& table) {
    for (const std::string_view& block : blocks) {
        Key& key =
            add_cost(keys, fmt::format("cost.{}.{}", table_name, block), unit, fmt::format(meaning, block),
                     [&table, block](double amount) { table[std::string(block)] = amount; });
        if (block == "signing_engine") {
            key.only_with(
                {"a signing engine", [&settings] { return settings.obu.signing_engine.has_value(); }});
        }
    }
}

void add_pool_keys(KeyTable& keys, const ObuParams& obu, const std::vector<std::string>& types,
                   std::string_view table_name, const std::string& unit,
                   std::map<std::string, double>& table) {
    for (const std::string& type : types) {
        const std::string name = std::string(kPoolPrefix) + type;
        const auto is_in_pool = [&obu, type] {
            const auto pool = obu.pool();
            return std::any_of(pool.begin(), pool.end(),
                               [&](const EngineGroup& group) { return group.type == type; });
        };
        add_cost(keys, fmt::format("cost.{}.{}", table_name, name), unit,
                 fmt::format("As cost.{}.engine, which covers only a pool's first type", table_name),
                 [&table, name](double amount) { table[name] = amount; })
            .listed_only_with({"an engine of the type " + type, is_in_pool});
    }
}

void check_area_unit(Findings& findings, const CostTable& table) {
    if (trim(table.area_unit).empty() &&
        (!table.area.empty() || table.area_per_memory_bit || table.gates_per_unit)) {
        const std::string key = !table.area.empty()         ? "cost.area." + table.area.begin()->first
                                : table.area_per_memory_bit ? "cost.area.memory_bit"
                                                            : "cost.gates_per_unit";
        findings.refuse({key}, key + " needs a unit; set cost.area_unit, such as \"kGE\"");
    }
}

}  // namespace

void add_cost_keys(KeyTable& keys, Settings& settings, const EngineRegistry& engines) {
    CostTable& table = settings.results.costs;
    add_technology_keys(keys, table.technology);
    keys.text("cost.area_unit", table.area_unit,
              "What areas count, such as \"kGE\" or \"mm²\". The keys under cost.area need it; without them, "
              "empty means kGE.");
    add_cost(keys, "cost.gates_per_unit", "GE", "The size of one cost.area_unit, if its name does not tell",
             [&table](double gates) { table.gates_per_unit = gates; });
    add_cost(
        keys, "cost.power_clock_mhz", "MHz",
        "The clock at which the blocks draw cost.power_mw, in place of an engine's published clock and 50 "
        "MHz for the others",
        [&table](double mhz) { table.power_clock_mhz = mhz; });

    std::vector<std::string> types;
    for (const EngineType& engine : engines) {
        types.push_back(engine.name);
    }
    std::vector<std::string_view> powered(kBlockNames.begin(), kBlockNames.end());
    powered.push_back(kHostBlock);
    std::vector<std::string_view> sized = powered;
    sized.insert(sized.end(), kGlueBlocks.begin(), kGlueBlocks.end());
    add_block_keys(keys, settings, "area", sized, "", "The logic of one {}, in cost.area_unit", table.area);
    add_cost(keys, "cost.area.memory_bit", "", "One bit of memory, in cost.area_unit",
             [&table](double area) { table.area_per_memory_bit = area; });
    add_pool_keys(keys, settings.obu, types, "area", "", table.area);

    add_block_keys(keys, settings, "power_mw", powered, "mW", "What one {} draws while it is busy",
                   table.power_mw);
    add_cost(keys, "cost.power_mw.static", "mW", "What all logic together leaks",
             [&table](double power) { table.static_power_mw = power; });
    add_cost(keys, "cost.power_mw.memory_bit", "mW", "What one bit of memory leaks",
             [&table](double power) { table.static_mw_per_memory_bit = power; });
    add_pool_keys(keys, settings.obu, types, "power_mw", "mW", table.power_mw);

    keys.check([&table](Findings& findings) { check_area_unit(findings, table); });
}

}  // namespace obu
