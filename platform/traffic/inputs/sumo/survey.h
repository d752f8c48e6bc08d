#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/traffic/inputs/sumo/fcd_reader.h"

namespace obu {

struct SurveyParams {
    /// For messages.
    std::string file;
    std::string ego;
    /// Without an `ego`, the seed draws one.
    bool draw_ego = false;
    /// Nothing: the movements tell.
    std::optional<bool> is_geographic;
};

/// What must be known of a trace before the run starts.
struct Survey {
    std::string ego;
    /// The times of the ego's first step and its last, as far as the trace was read.
    double first_s = 0;
    double last_s = 0;
    bool is_geographic = false;
    std::vector<std::string> notices;
};

/// Reads the trace through, or with a named ego only as far as a `duration` other than zero reaches, so that
/// a fault in it shows before the run and not after. Throws InputError.
Survey survey_trace(FcdReader& reader, const SurveyParams& params, SimTime duration, std::uint64_t seed = 0);

}  // namespace obu
