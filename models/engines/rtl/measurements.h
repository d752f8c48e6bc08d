#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/engines/rtl/description/sources.h"

namespace obu::rtl {

/// The cycles of random jobs, for each routine on each curve.
using Sample = std::map<std::pair<CurveId, Routine>, std::vector<Cycles>>;

/// All that a run needs of a core, unless it runs jobs on it.
struct Measurements {
    std::string description_digest;
    std::string sources_digest;
    Sample sample;
    std::optional<CoreArea> area;
};

/// From the cache, or else measured now. Throws InputError or SimulationError.
Sample sample_of(const Description& description, const Sources& sources);

std::string to_text(const Measurements& measurements);
/// Throws InputError.
Measurements read_measurements(const std::string& path);

}  // namespace obu::rtl
