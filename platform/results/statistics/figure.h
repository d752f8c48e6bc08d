#pragma once

#include <chrono>
#include <optional>

namespace obu {

/// Nothing where there is no sample.
using Figure = std::optional<double>;

/// Wide enough for the times of all messages, or of all engines, over the longest run.
using TimeSum = std::chrono::duration<__int128_t, std::pico>;

constexpr double in_milliseconds(TimeSum time) {
    return static_cast<double>(time.count()) / 1e9;
}

template <typename Part, typename Whole>
Figure ratio(Part part, Whole whole) {
    return whole > 0 ? Figure(static_cast<double>(part) / static_cast<double>(whole)) : std::nullopt;
}

}  // namespace obu
