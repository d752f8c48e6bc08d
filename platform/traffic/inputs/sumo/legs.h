#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "platform/traffic/inputs/sumo/survey.h"

namespace obu {

/// A vehicle's way from one of its samples to the next.
struct Leg {
    struct End {
        double time_s = 0;
        Place place;
        std::optional<double> speed_mps;
    };

    double start_s = 0;
    TraceSample from;
    /// Nothing if the vehicle is absent from here on, for good or for a while.
    std::optional<End> to;
};

/// The legs that start at one time.
struct LegStep {
    double time_s = 0;
    std::vector<Leg> legs;
};

/// Joins each sample to its vehicle's next, if that is in the next step or within the survey's bridge. It
/// reads no further ahead than that takes. Throws InputError.
class LegReader {
public:
    static constexpr std::size_t kMaxSamplesAhead = 4'000'000;

    /// `trace` must outlive it.
    LegReader(const Trace& trace, const SurveyParams& params, Bridges bridges);

    std::optional<LegStep> next();

private:
    struct Waiting {
        LegStep step;
        /// Those before it are known to have found their end, or to have none.
        std::size_t first_open = 0;
    };

    bool is_complete(Waiting& waiting);
    void read_step();

    std::string name_;
    std::unique_ptr<StepReader> steps_;
    TypeFilter filter_;
    Bridges bridges_;
    bool has_ended_ = false;
    std::deque<Waiting> waiting_;
    std::size_t samples_waiting_ = 0;
    /// The legs in `waiting_` that may yet find their end, by their own ids.
    std::unordered_map<std::string_view, Leg*> open_;
};

}  // namespace obu
