#pragma once

#include <cstdint>
#include <memory>

#include "obusim/input.h"

namespace obu {

/// A grid of streets. At a crossing a vehicle may wait, and then drives on or turns.
std::unique_ptr<Mobility> make_city(const TrafficParams& params, SimTime warmup, std::uint64_t seed);

}  // namespace obu
