#pragma once

#include <memory>

#include "platform/traffic/inputs/script/script.h"
#include "platform/traffic/signing/frame_factory.h"

namespace obu {

/// Plans the script's rows and nothing else. `factory` must outlive it. Throws InputError if a `duration`
/// other than zero would cut rows off.
std::unique_ptr<Planner> make_script_planner(Script script, SimTime duration, const FrameFactory& factory);

}  // namespace obu
