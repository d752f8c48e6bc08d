#pragma once

#include <memory>

#include "obusim/input.h"
#include "obusim/traffic.h"
#include "platform/traffic/signing/frame_factory.h"

namespace obu {

/// Runs the vehicles, the medium and the stations in order of time, and plans what reaches the OBU. `factory`
/// must outlive it.
std::unique_ptr<Planner> make_scenario(const TrafficParams& params, const TrafficRun& run,
                                       std::unique_ptr<Mobility> mobility, FrameFactory& factory);

}  // namespace obu
