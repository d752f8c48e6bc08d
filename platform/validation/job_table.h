#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "obusim/engine.h"

// The CSV files of `obusim engine` for elliptic curves.

namespace obu {

const std::vector<std::string>& curve_columns();

struct JobTable {
    std::vector<EcJob> jobs;
    std::vector<std::string> warnings;
};

/// Throws InputError unless `engine` can run every row. A row that names no curve takes `default_curve`.
/// `name` is for messages.
JobTable parse_jobs(std::string_view text, const std::string& name, const EngineFacts& engine,
                    CurveId default_curve);

inline constexpr std::string_view kJobResultHeader = "op,ok,r,s,x,y,cycles,host_cycles";

std::string job_result_row(const EcJob& job, const JobRun& run);

}  // namespace obu
