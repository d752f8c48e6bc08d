#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace obu {

/// The process in which the OBU is priced, and how it saves energy.
struct Technology {
    static constexpr double kFinestNodeNm = 16;
    static constexpr double kCoarsestNodeNm = 180;

    double node_nm = kCoarsestNodeNm;
    /// 0: the node's usual supply.
    double volts = 0;
    /// Of a gate at that supply. 0: what is typical of the node.
    double leakage_nw = 0;
    bool has_clock_gating = true;
    bool has_power_gating = false;
};

/// Besides those of kBlockNames, the blocks that can have a power in a cost table.
inline constexpr std::string_view kHostBlock = "host";
/// Besides those, the blocks that can have an area. The last stands for any of the others that has none.
inline constexpr std::array<std::string_view, 5> kGlueBlocks{"checker", "key_container", "replay_filter",
                                                             "revocation_table", "glue"};

/// With an engine's type behind it, the name of that type's entries. "engine" covers a pool's first type
/// only.
inline constexpr std::string_view kPoolPrefix = "pool.";

/// The user's own figures, which replace the estimates block by block.
struct CostTable {
    /// Empty: kGE, and the areas below must be empty.
    std::string area_unit;
    /// Of one instance's logic.
    std::map<std::string, double> area;
    std::optional<double> area_per_memory_bit;
    /// Of one instance while it is busy, its accesses to memory included.
    std::map<std::string, double> power_mw;
    /// Drawn all the time.
    std::optional<double> static_power_mw;
    std::optional<double> static_mw_per_memory_bit;
    /// The clock at which `power_mw` holds. Without it an engine's published clock, and 50 MHz for the rest.
    std::optional<double> power_clock_mhz;
    /// How many GE one `area_unit` is.
    std::optional<double> gates_per_unit;
    Technology technology;
};

}  // namespace obu
