#pragma once

#include <chrono>

#include "obusim/time.h"

namespace obu {

/// A capture's time stamps count Unix time.
using UnixTime = std::chrono::nanoseconds;

/// Where Time64 starts, less the five leap seconds between 2004 and 2017.
inline constexpr UnixTime kTime64Zero = std::chrono::seconds(1'072'915'200 - 5);

constexpr UnixTime to_unix_time(Time64 time) {
    return kTime64Zero + std::chrono::microseconds(time);
}

/// Zero for a clock that was never set.
constexpr Time64 to_time64(UnixTime time) {
    return time < kTime64Zero ? 0 : std::chrono::floor<std::chrono::microseconds>(time - kTime64Zero).count();
}

}  // namespace obu
