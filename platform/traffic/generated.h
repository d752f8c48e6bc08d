#pragma once

#include <functional>
#include <memory>

#include "obusim/traffic.h"
#include "platform/traffic/signing/frame_factory.h"

namespace obu {

/// Signs what the planner plans, under an authority that the OBU trusts. The factory outlives the planner.
Traffic generated_traffic(const std::function<std::unique_ptr<Planner>(const FrameFactory&)>& make_planner,
                          const TrafficParams& params, const TrafficRun& run);

}  // namespace obu
