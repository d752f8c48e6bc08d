#pragma once

#include <string>
#include <vector>

#include "platform/results/cost/bill.h"

namespace obu {

struct Area {
    /// By which designs are ranked. Nothing if any part's area is unknown in the unit.
    Amount total;
    std::string unit;
    /// All instances of each block's logic, and last "memory", the sum of `memories`.
    std::vector<CostItem> blocks;
    std::vector<CostItem> memories;
    /// The block "engine", by type.
    std::vector<CostItem> pool;
    std::uint64_t memory_bits = 0;
    /// All instances' own figures in units other than `unit`, such as DSP blocks.
    std::vector<CostItem> other_units;
    /// Of the total, at the technology's node.
    Figure silicon_mm2;
};

Area area_of(const Bill& bill, const CostTable& table);

/// Of all the line's instances. They follow the table's area, if its unit has a known size.
Amount gates_of(const BillLine& line, const CostTable& table);

}  // namespace obu
