#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "platform/validation/comparison.h"

namespace obu {

/// As channel.model names them.
inline constexpr std::array<std::string_view, 2> kRadios{"80211p", "cv2x"};

/// Runs one of kRadios on a line of vehicles, as the authors of its reference curves did.
std::vector<Comparison> compare_radio(std::string_view radio);

}  // namespace obu
