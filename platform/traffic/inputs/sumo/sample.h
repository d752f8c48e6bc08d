#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "obusim/input.h"

namespace obu {

/// One vehicle at one time of a trace.
struct TraceSample {
    std::string id;
    /// Empty if the trace names none.
    std::string type;
    Place place;
    std::optional<double> speed_mps;
    std::optional<double> angle_deg;
    unsigned line = 0;
    /// The trace names the vehicle, but says that it is nowhere.
    bool is_absent = false;

    /// Takes SUMO's mark for "no value" as that. Returns what is wrong with the rest; empty if nothing is.
    std::string settle();
};

/// Seconds, or [days:]hours:minutes:seconds.
std::optional<double> parse_trace_time(std::string_view text);
/// To the microsecond, which drops the noise of summed fractions. Nothing if no clock shows such a time.
std::optional<double> step_time_s(double seconds);

}  // namespace obu
