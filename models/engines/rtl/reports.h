#pragma once

#include <string>

#include "obusim/engine.h"

// What `obusim rtl` prints. Each throws InputError, or SimulationError if the core fails.

namespace obu::rtl {

struct CheckOptions {
    /// Of each kind, on each curve.
    unsigned jobs = 2;
    bool has_edge_cases = false;
    /// An engine whose cycles are set beside the core's, job by job.
    Engine* model = nullptr;
};

std::string check_report(const std::string& path, const CheckOptions& options);
std::string area_report(const std::string& path);

}  // namespace obu::rtl
