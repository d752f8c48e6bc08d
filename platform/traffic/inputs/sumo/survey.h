#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "platform/traffic/inputs/sumo/trace.h"
#include "platform/traffic/inputs/sumo/type_filter.h"

namespace obu {

struct SurveyParams {
    /// For messages.
    std::string file;
    std::string ego;
    /// Without an `ego`, the seed draws one.
    bool draw_ego = false;
    /// Nothing: the movements tell.
    std::optional<bool> is_geographic;
    /// As TypeFilter takes them.
    std::string vehicle_types;
};

/// The longest time between two of its samples for which a vehicle drives on, although steps of other
/// vehicles lie between. Zero for one that keeps the trace's steps: it is absent from those that lack it.
struct Bridges {
    double usual_s = 0;
    std::unordered_map<std::string, double> others_s;

    double longest_s(const std::string& vehicle) const {
        const auto other = others_s.find(vehicle);
        return other == others_s.end() ? usual_s : other->second;
    }
};

/// What must be known of a trace before the run starts.
struct Survey {
    std::string ego;
    /// The times of the ego's first step and its last, as far as the trace was read.
    double first_s = 0;
    double last_s = 0;
    bool is_geographic = false;
    Bridges bridges;
    std::vector<std::string> notices;
};

/// Reads the trace through, so that a fault in it shows before the run and not after. With a named ego it
/// reads a streamed one only as far as a `duration` other than zero reaches. Throws InputError.
Survey survey_trace(const Trace& trace, const SurveyParams& params, SimTime duration, std::uint64_t seed = 0);

}  // namespace obu
