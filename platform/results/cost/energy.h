#pragma once

#include <vector>

#include "platform/results/cost/bill.h"

namespace obu {

struct Energy {
    /// Nothing if any part's is unknown, or no time was measured.
    Amount total_mj;
    /// What each block draws through its clock; "static", the leakage of all logic; and "memory", that of
    /// all memories.
    std::vector<CostItem> blocks_mj;
    /// The same total, divided another way.
    std::vector<CostItem> causes_mj;
};

Energy energy_of(const Bill& bill, const CostTable& table, SimTime window);

}  // namespace obu
