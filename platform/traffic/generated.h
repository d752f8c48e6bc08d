#pragma once

#include <functional>
#include <memory>

#include "obusim/traffic.h"
#include "platform/traffic/signing/frame_factory.h"

namespace obu {

/// The first second of 2025: 21 years with 6 leap days, and 5 leap seconds.
inline constexpr Time64 kGeneratedEpoch = ((Time64{21} * 365 + 6) * 86400 + 5) * 1000000;

/// Signs what the planner plans, under an authority that the OBU trusts. The factory outlives the planner.
Traffic generated_traffic(const std::function<std::unique_ptr<Planner>(FrameFactory&)>& make_planner,
                          const TrafficParams& params, const TrafficRun& run);

}  // namespace obu
