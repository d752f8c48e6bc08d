#pragma once

#include <functional>
#include <string_view>

#include "obusim/simulation.h"

namespace obu {

/// Has the run write the profile, coverage and traces that the config asks for. Throws InputError.
void attach_firmware_reports(Simulation& simulation, const Config& config,
                             std::function<void(std::string_view)> warn);

}  // namespace obu
