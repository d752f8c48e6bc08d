#pragma once

#include <optional>
#include <string_view>

#include "models/engines/huang/sysctrl.h"

namespace obu::huang {

/// The quantities of configs/published/huang.toml, counted as the paper counts them.
std::optional<double> measure(const Firmware& firmware, const CurveContext& context,
                              std::string_view quantity);

}  // namespace obu::huang
