#pragma once

#include <functional>
#include <string_view>

#include "obusim/simulation.h"

namespace obu {

/// Has the run write the profile, coverage and traces that the config asks for. Throws InputError.
void attach_firmware_reports(Simulation& simulation, const Config& config,
                             std::function<void(std::string_view)> warn);

/// After a run has failed: writes its traces and says where. If that fails too, it is only a warning, so that
/// the run's own error is the one that counts.
void keep_traces(Simulation& simulation, std::string_view failure,
                 const std::function<void(std::string_view)>& warn);

}  // namespace obu
