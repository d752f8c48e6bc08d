#pragma once

#include <cstdint>
#include <memory>

#include "obusim/traffic_params.h"
#include "platform/traffic/mobility/mobility.h"

namespace obu {

/// Keeps exactly `params.neighbours` vehicles in range on `params.road`: one that leaves is replaced.
std::unique_ptr<Mobility> make_road(const TrafficParams& params, SimTime warmup, std::uint64_t seed);

}  // namespace obu
