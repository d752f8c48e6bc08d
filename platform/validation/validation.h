#pragma once

#include "obusim/engine.h"
#include "platform/validation/comparison.h"

namespace obu {

/// Every published figure of the engines named in `only`, and the checks against theory if it names "obu";
/// everything if it is empty. Call it before the process starts a thread or a simulation.
std::vector<Comparison> validate(const EngineRegistry& engines, const std::vector<std::string>& only);

}  // namespace obu
