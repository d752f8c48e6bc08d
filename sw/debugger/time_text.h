#pragma once

#include <optional>
#include <string_view>

#include "obusim/time.h"

namespace obu {

/// A decimal number with s, ms, us or ns, such as "12.5ms".
std::optional<SimTime> parse_time(std::string_view word);

}  // namespace obu
