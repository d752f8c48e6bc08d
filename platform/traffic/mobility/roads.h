#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "obusim/input.h"
#include "obusim/traffic.h"

namespace obu {

/// Keeps exactly traffic.neighbours vehicles in range on traffic.road, or on the line a density, and goes on
/// as densely to the radio's horizon. Throws InputError.
std::unique_ptr<Mobility> make_road(const TrafficParams& params, SimTime warmup, std::uint64_t seed);

/// Those that make_road() reads.
std::vector<PartKey> road_keys();

}  // namespace obu
