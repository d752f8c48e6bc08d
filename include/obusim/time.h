#pragma once

#include <chrono>
#include <cstdint>

namespace obu {

/// Simulated time since the start of the run, for code that does without the SystemC kernel.
using SimTime = std::chrono::duration<std::int64_t, std::pico>;

/// Clock cycles of the block that the context names.
using Cycles = std::uint64_t;

/// IEEE 1609.2 Time64: TAI microseconds since 2004.
using Time64 = std::uint64_t;

constexpr double to_seconds(SimTime time) {
    return std::chrono::duration<double>(time).count();
}

constexpr double to_milliseconds(SimTime time) {
    return std::chrono::duration<double, std::milli>(time).count();
}

constexpr SimTime from_seconds(double seconds) {
    return std::chrono::round<SimTime>(std::chrono::duration<double>(seconds));
}

}  // namespace obu
