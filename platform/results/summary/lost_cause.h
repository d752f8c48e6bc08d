#pragma once

#include <string>
#include <vector>

#include "platform/results/statistics/statistics.h"
#include "platform/results/summary/requirement.h"

namespace obu {

/// The figure of a condition that a run can no longer meet, or nothing: it would be missed even if no further
/// message were lost or late, and twice as many came as the rate so far promises. `share` is how much of the
/// measured part has run. Only ceilings on received loss and on the percentiles of latency can be known
/// early.
std::string lost_cause(const std::vector<Requirement::Condition>& conditions, const Statistics& statistics,
                       double share);

}  // namespace obu
