#pragma once

#include <memory>

#include "obusim/traffic.h"
#include "platform/traffic/mobility/mobility.h"
#include "platform/traffic/signing/frame_factory.h"

namespace obu {

/// Lets moving vehicles and attackers send, and plans what of it reaches the OBU. `factory` must outlive it.
std::unique_ptr<Planner> make_scenario(const TrafficParams& params, const TrafficRun& run,
                                       std::unique_ptr<Mobility> mobility, const FrameFactory& factory);

}  // namespace obu
