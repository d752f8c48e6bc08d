#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/obu_params.h"
#include "platform/results/results_params.h"
#include "platform/results/statistics/busy_time.h"
#include "platform/results/statistics/figure.h"

namespace obu {

/// The blocks that can have an area: those of kBlockNames, in their order, and the glue between them.
inline constexpr std::array<std::string_view, kBlockNames.size() + 1> kCostedBlocks = [] {
    std::array<std::string_view, kBlockNames.size() + 1> names{};
    for (std::size_t index = 0; index < kBlockNames.size(); ++index) {
        names[index] = kBlockNames[index];
    }
    names.back() = "glue";
    return names;
}();

/// Nothing where the amount is unknown.
struct CostItem {
    std::string_view name;
    Figure amount;
};

struct Area {
    /// The sum of the known blocks, by which designs are ranked. Nothing if an engine's area is unknown.
    Figure total;
    /// Of the total and the blocks; empty if there is none.
    std::string unit;
    /// All instances of each block that the OBU has, and "memory".
    std::vector<CostItem> blocks;
    /// The engines' published resources in other units, such as DSP blocks.
    std::vector<AreaFigure> other_units;
    bool is_estimate = false;
    std::uint64_t memory_bits = 0;
};

struct Energy {
    /// The sum of the known blocks. Nothing if an engine's energy is unknown.
    Figure total_mj;
    /// Each block that the OBU has, "static" and "memory".
    std::vector<CostItem> blocks_mj;
};

Area area_of(const ObuParams& obu, const CostTable& table, const std::vector<MemoryBlock>& memories);
Energy energy_of(const ObuParams& obu, const CostTable& table, std::uint64_t memory_bits,
                 const BusyTime& busy, SimTime window);

}  // namespace obu
