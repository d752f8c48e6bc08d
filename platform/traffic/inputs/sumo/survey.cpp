#include "platform/traffic/inputs/sumo/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "obusim/random.h"

namespace obu {
namespace {

constexpr double kLongestRunS = 1e6;
constexpr std::size_t kSuggestedEgos = 5;
/// Of a trace's vehicles, those among which a slip in the ego's name is sought.
constexpr std::size_t kMaxSuggestionPool = 2000;
/// A vehicle on its own clock is absent in a gap that is longer than both of these.
constexpr double kLeastBridgeS = 5;
constexpr double kBridgeInIntervals = 5;

/// What a vehicle's samples have shown so far.
struct Presence {
    std::uint64_t steps = 0;
    double first_s = 0;
    double last_s = 0;
    Place last_place;
    /// Of its last sample, absent or not.
    std::uint64_t last_step = 0;
    unsigned last_line = 0;
    bool is_absent = true;

    // The intervals between its samples: those to the trace's next step, and those that skip some.
    std::uint32_t adjacent = 0;
    std::uint32_t skips = 0;
    std::uint32_t skips_in_a_row = 0;
    double log_intervals = 0;
    double shortest_s = HUGE_VAL;
    /// It has skipped steps three times in a row, which no teleport explains.
    bool has_own_clock = false;

    void add_interval(double seconds, bool skips_steps) {
        ++(skips_steps ? skips : adjacent);
        skips_in_a_row = skips_steps ? skips_in_a_row + 1 : 0;
        has_own_clock = has_own_clock || skips_in_a_row == 3;
        log_intervals += std::log(seconds);
        shortest_s = std::min(shortest_s, seconds);
    }

    /// If it has its own clock. A few long gaps hardly move the geometric mean.
    double bridge_s() const {
        const double usual_s = std::exp(log_intervals / std::max(1U, adjacent + skips));
        return std::max(kLeastBridgeS, kBridgeInIntervals * usual_s);
    }
};

/// Tells metres from degrees, whatever the header says: SUMO writes metres if the network has no projection.
class UnitEvidence {
public:
    void see(const TraceSample& vehicle) {
        if (!line_off_globe_ && (std::abs(vehicle.place.x) > 180 || std::abs(vehicle.place.y) > 90)) {
            line_off_globe_ = vehicle.line;
        }
    }

    void see_move(Place from, Place to, double seconds) {
        // As metres a second this is no visible movement, and as degrees it is faster than sound.
        constexpr double kDividingSpeed = 0.005;
        const double speed = std::hypot(to.x - from.x, to.y - from.y) / seconds;
        if (speed > 0) {
            ++(speed > kDividingSpeed ? moves_in_metres_ : moves_in_degrees_);
        }
    }

    std::optional<unsigned> line_off_globe() const { return line_off_globe_; }

    std::optional<bool> is_geographic() const {
        if (line_off_globe_ || moves_in_metres_ != moves_in_degrees_) {
            return !line_off_globe_ && moves_in_degrees_ > moves_in_metres_;
        }
        return std::nullopt;
    }

private:
    std::optional<unsigned> line_off_globe_;
    std::uint64_t moves_in_metres_ = 0;
    std::uint64_t moves_in_degrees_ = 0;
};

/// Notices times in the wrong unit, such as milliseconds for seconds, by the speeds that they imply.
class ClockEvidence {
public:
    void see_move(double metres, double seconds, std::optional<double> stated_mps) {
        // Far more than any mix-up of speed units, and far less than a thousand.
        constexpr double kFactor = 50;
        constexpr double kUsualMps = 20;
        const double moved_mps = metres / seconds;
        const double expected_mps = std::abs(stated_mps.value_or(kUsualMps));
        if (expected_mps >= 1) {
            ++moves_;
            too_fast_ += moved_mps > expected_mps * kFactor ? 1 : 0;
            too_slow_ += stated_mps && metres > 0 && moved_mps < expected_mps / kFactor ? 1 : 0;
        }
    }

    void check(const std::string& file) const {
        if (2 * std::max(too_fast_, too_slow_) > moves_) {
            throw InputError(
                fmt::format("{}: the vehicles move far too {} for their speeds; check the unit of the times: "
                            "Global_Time and time_ms are in milliseconds, time is in seconds",
                            file, too_fast_ > too_slow_ ? "fast" : "slowly"));
        }
    }

private:
    std::uint64_t moves_ = 0;
    std::uint64_t too_fast_ = 0;
    std::uint64_t too_slow_ = 0;
};

class Surveyor {
public:
    explicit Surveyor(const SurveyParams& params)
        : params_(params), name_(params.file), filter_(params.vehicle_types, params.ego) {}

    void see(TraceStep step) {
        filter_.apply(step);
        ++steps_;
        for (const TraceSample& vehicle : step.vehicles) {
            see(vehicle, step.time_s);
        }
    }

    bool has_seen_enough(SimTime duration) const {
        const auto ego = presence_.find(params_.ego);
        return duration > SimTime{} && ego != presence_.end() && units_.is_geographic() &&
               filter_.is_satisfied() && ego->second.last_s - ego->second.first_s >= to_seconds(duration);
    }

    Survey conclude(bool declares_metres, SimTime duration, std::uint64_t seed) {
        const auto about_types = filter_.conclude(name_);
        for (auto entry = presence_.begin(); entry != presence_.end();) {
            entry = entry->second.steps == 0 ? presence_.erase(entry) : std::next(entry);
        }
        if (presence_.empty()) {
            throw InputError(fmt::format("{}: the trace holds no vehicle", name_));
        }
        Survey survey;
        survey.ego = params_.ego;
        if (survey.ego.empty()) {
            survey.ego = params_.draw_ego ? drawn_ego(duration, seed) : longest_present(1).front();
        }
        const auto ego = presence_.find(survey.ego);
        if (ego == presence_.end()) {
            refuse_ego();
        }
        survey.bridges = bridges();
        if (ego->second.adjacent == 0 && ego->second.shortest_s > survey.bridges.longest_s(survey.ego)) {
            throw InputError(fmt::format(
                "{}: vehicle {} is never in two steps in a row, so the OBU would hear nothing in it; {}",
                name_, shown(survey.ego),
                params_.ego.empty() ? "does each vehicle keep its id from row to row?"
                                    : "choose another traffic.ego"));
        }
        survey.first_s = ego->second.first_s;
        survey.last_s = ego->second.last_s;
        const double span_s = survey.last_s - survey.first_s;
        if (params_.ego.empty() && !params_.draw_ego) {
            survey.notices.push_back(
                fmt::format("traffic.ego is not set, so the OBU rides in {}, the vehicle that is present "
                            "longest ({} s to {} s)",
                            shown(survey.ego), survey.first_s, survey.last_s));
        }
        if (span_s > kLongestRunS && duration == SimTime{}) {
            throw InputError(
                fmt::format("{}: {} drives for {:.0f} s, longer than the limit of {:.0f} s; are the "
                            "times in seconds?",
                            name_, shown(survey.ego), span_s, kLongestRunS));
        }
        if (span_s < to_seconds(duration) - 1e-6) {
            survey.notices.push_back(
                fmt::format("{} leaves the trace after {:g} s, and the rest of the run is silent; "
                            "run.duration_s = 0 ends "
                            "the run there",
                            shown(survey.ego), span_s));
        }
        survey.is_geographic = is_geographic(declares_metres, survey.notices);
        if (!survey.is_geographic && !units_.is_geographic().value_or(false)) {
            clock_.check(name_);
        }
        survey.notices.insert(survey.notices.end(), about_types.begin(), about_types.end());
        return survey;
    }

private:
    void see(const TraceSample& vehicle, double time_s) {
        Presence& presence = presence_[vehicle.id];
        if (presence_.size() > kMaxTraceVehicles) {
            throw InputError(fmt::format("{}:{}: more than the limit of {} vehicles; split the trace", name_,
                                         vehicle.line, kMaxTraceVehicles));
        }
        if (presence.last_step == steps_) {
            throw InputError(fmt::format("{}:{}: vehicle {} comes twice at {} s; the first is in line {}",
                                         name_, vehicle.line, shown(vehicle.id), time_s, presence.last_line));
        }
        if (!vehicle.is_absent) {
            units_.see(vehicle);
            if (!presence.is_absent) {
                const bool skips_steps = presence.last_step + 1 < steps_;
                ++(skips_steps ? skips_ : adjacent_);
                presence.add_interval(time_s - presence.last_s, skips_steps);
                units_.see_move(presence.last_place, vehicle.place, time_s - presence.last_s);
                clock_.see_move(Plane::in_metres().distance_m(presence.last_place, vehicle.place),
                                time_s - presence.last_s, vehicle.speed_mps);
            }
            presence.first_s = presence.steps++ == 0 ? time_s : presence.first_s;
            presence.last_s = time_s;
            presence.last_place = vehicle.place;
        }
        presence.is_absent = vehicle.is_absent;
        presence.last_step = steps_;
        presence.last_line = vehicle.line;
    }

    bool has_common_steps() const { return skips_ <= adjacent_; }

    Bridges bridges() const {
        Bridges bridges{has_common_steps() ? 0 : kLeastBridgeS};
        for (const auto& [id, presence] : presence_) {
            if ((presence.has_own_clock || !has_common_steps()) && presence.bridge_s() > bridges.usual_s) {
                bridges.others_s.emplace(id, presence.bridge_s());
            }
        }
        return bridges;
    }

    /// Of equals, the earlier, and then the first by name.
    std::vector<std::string> longest_present(std::size_t count) const {
        using Entry = const decltype(presence_)::value_type*;
        std::vector<Entry> entries;
        entries.reserve(presence_.size());
        for (const auto& entry : presence_) {
            entries.push_back(&entry);
        }
        const auto rank = [this](Entry entry) {
            const Presence& presence = entry->second;
            const double length =
                has_common_steps() ? static_cast<double>(presence.steps) : presence.last_s - presence.first_s;
            return std::tuple(-length, presence.first_s, std::string_view(entry->first));
        };
        std::sort(entries.begin(), entries.end(), [&](Entry a, Entry b) { return rank(a) < rank(b); });
        std::vector<std::string> names(std::min(count, entries.size()));
        std::transform(entries.begin(), entries.begin() + names.size(), names.begin(),
                       [](Entry entry) { return entry->first; });
        return names;
    }

    /// Of those that stay for the whole run, or with a run to the end, half as long as the longest.
    std::string drawn_ego(SimTime duration, std::uint64_t seed) const {
        const auto span_s = [this](const std::string& name) {
            return presence_.at(name).last_s - presence_.at(name).first_s;
        };
        auto names = longest_present(presence_.size());
        const double longest_s = span_s(names.front());
        const double needed_s =
            duration > SimTime{} ? std::min(to_seconds(duration), longest_s) : longest_s / 2;
        const auto leaves_early = [&](const std::string& name) { return span_s(name) < needed_s - 1e-6; };
        names.erase(std::remove_if(names.begin(), names.end(), leaves_early), names.end());
        return names[RandomStream(seed, "ego").below(names.size())];
    }

    [[noreturn]] void refuse_ego() const {
        std::string some;
        for (const std::string& name : longest_present(kSuggestedEgos)) {
            some += fmt::format("{}{}", some.empty() ? "" : ", ", shown(name));
        }
        const auto nearest = nearest_name(params_.ego, longest_present(kMaxSuggestionPool));
        throw InputError(fmt::format(
            "{}: traffic.ego is \"{}\", but the trace has no such vehicle; it has {}{}", name_, params_.ego,
            some, nearest ? fmt::format("; did you mean {}?", shown(*nearest)) : ""));
    }

    bool is_geographic(bool declares_metres, std::vector<std::string>& notices) const {
        const auto evident = units_.is_geographic();
        if (!params_.is_geographic) {
            if (!evident && !declares_metres) {
                throw InputError(
                    fmt::format("{}: nothing tells whether x and y are metres or degrees; set "
                                "traffic.coordinates to \"metres\" or \"geographic\"",
                                name_));
            }
            return evident.value_or(false);
        }
        const bool chosen = *params_.is_geographic;
        if (chosen && units_.line_off_globe()) {
            throw InputError(
                fmt::format("{}:{}: traffic.coordinates is \"geographic\", but this is no longitude and "
                            "latitude; set it to \"metres\"",
                            name_, *units_.line_off_globe()));
        }
        if (evident.value_or(chosen) != chosen) {
            notices.push_back(
                fmt::format("the vehicles move as if x and y were {}; check traffic.coordinates",
                            chosen ? "metres" : "degrees"));
        }
        return chosen;
    }

    const SurveyParams& params_;
    std::string name_;
    TypeFilter filter_;
    std::unordered_map<std::string, Presence> presence_;
    UnitEvidence units_;
    ClockEvidence clock_;
    std::uint64_t steps_ = 0;
    /// The sums of every Presence's.
    std::uint64_t adjacent_ = 0;
    std::uint64_t skips_ = 0;
};

}  // namespace

Survey survey_trace(const Trace& trace, const SurveyParams& params, SimTime duration, std::uint64_t seed) {
    Surveyor surveyor(params);
    const auto reader = trace.read();
    while (!trace.is_streamed() || !surveyor.has_seen_enough(duration)) {
        auto step = reader->next();
        if (!step) {
            break;
        }
        surveyor.see(std::move(*step));
    }
    Survey survey = surveyor.conclude(reader->declares_metres(), duration, seed);
    for (std::string& notice : trace.notices()) {
        survey.notices.push_back(std::move(notice));
    }
    return survey;
}

}  // namespace obu
