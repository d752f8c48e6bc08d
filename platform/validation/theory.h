#pragma once

#include <string_view>

#include "obusim/engine.h"
#include "platform/validation/comparison.h"

namespace obu {

inline constexpr std::string_view kWholeObu = "obu";

/// Simulates the default OBU, firmware and all, where closed forms say what must come out.
std::vector<Comparison> compare_with_theory(const EngineRegistry& engines);

}  // namespace obu
