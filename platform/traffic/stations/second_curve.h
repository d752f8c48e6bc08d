#pragma once

#include "obusim/traffic.h"

namespace obu {

/// traffic.second_curve, which vehicles and roadside units share.
PartKey second_curve_key();
/// Null if there is none.
const Scheme* second_curve(const TrafficParams& params);

}  // namespace obu
