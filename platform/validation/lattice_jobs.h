#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/engines/lattice/programs.h"

// The CSV files of `obusim engine` for the lattice engine.

namespace obu {

struct LatticeJobTable {
    std::vector<lattice::Task> tasks;
    std::vector<std::string> warnings;
};

/// Whether the file holds these jobs, or those on elliptic curves. Throws InputError if it is no table of
/// jobs.
bool holds_lattice_jobs(std::string_view text, const std::string& name);

/// Throws InputError unless the engine can run every row. A row that names no scheme takes `default_scheme`,
/// which may be null.
LatticeJobTable parse_lattice_jobs(std::string_view text, const std::string& name,
                                   const Scheme* default_scheme);

inline constexpr std::string_view kLatticeResultHeader = "op,ok,public_key,signature,cycles";

std::string lattice_result_row(const lattice::Task& task, const lattice::TaskRun& run);

}  // namespace obu
