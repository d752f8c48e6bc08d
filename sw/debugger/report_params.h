#pragma once

#include <cstdint>

#include "obusim/time.h"

namespace obu {

/// Which reports on the firmware a run writes.
struct FirmwareReportParams {
    bool profile = false;
    bool coverage = false;
    bool instructions = false;
    bool ports = false;
    /// Both traces hold what happens from the start up to, but not at, the end.
    SimTime trace_start{};
    SimTime trace_end = SimTime::max();
    std::uint64_t max_trace_rows = 1'000'000;
};

}  // namespace obu
