#pragma once

#include <memory>

#include "obusim/traffic.h"
#include "platform/traffic/mobility/mobility.h"

namespace obu {

/// Follows the vehicles of `params.file` from the ego's first step, which is time zero, to its last.
/// Throws InputError.
std::unique_ptr<Mobility> make_trace_mobility(const TrafficParams& params, const TrafficRun& run);

}  // namespace obu
