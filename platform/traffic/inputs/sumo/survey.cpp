#include "platform/traffic/inputs/sumo/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "obusim/random.h"

namespace obu {
namespace {

constexpr double kLongestRunS = 1e6;
constexpr std::size_t kSuggestedEgos = 5;
/// Of a trace's vehicles, those that are remembered to suggest in place of an ego that is not there.
constexpr std::size_t kMaxSuggestionPool = 2000;

struct Presence {
    std::uint64_t steps = 0;
    double first_s = 0;
    double last_s = 0;
};

/// Tells metres from degrees, whatever the header says: SUMO writes metres if the network has no projection.
class UnitEvidence {
public:
    void see(const FcdVehicle& vehicle) {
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

class Surveyor {
public:
    explicit Surveyor(const SurveyParams& params) : params_(params), name_(params.file) {}

    void see(FcdStep step) {
        std::sort(step.vehicles.begin(), step.vehicles.end(), [](const FcdVehicle& a, const FcdVehicle& b) {
            return std::tie(a.id, a.line) < std::tie(b.id, b.line);
        });
        auto before = previous_.vehicles.begin();
        const FcdVehicle* last = nullptr;
        for (const FcdVehicle& vehicle : step.vehicles) {
            if (last != nullptr && last->id == vehicle.id) {
                throw InputError(fmt::format("{}:{}: vehicle {} comes twice at {} s; the first is in line {}",
                                             name_, vehicle.line, shown(vehicle.id), step.time_s,
                                             last->line));
            }
            last = &vehicle;
            count(vehicle.id, step.time_s);
            units_.see(vehicle);
            while (before != previous_.vehicles.end() && before->id < vehicle.id) {
                ++before;
            }
            if (before != previous_.vehicles.end() && before->id == vehicle.id) {
                units_.see_move(before->place, vehicle.place, step.time_s - previous_.time_s);
            }
        }
        previous_ = std::move(step);
    }

    bool has_seen_enough(SimTime duration) const {
        const auto ego = presence_.find(params_.ego);
        return duration > SimTime{} && ego != presence_.end() && units_.is_geographic() &&
               ego->second.last_s - ego->second.first_s >= to_seconds(duration);
    }

    Survey conclude(bool declares_metres, SimTime duration, std::uint64_t seed) const {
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
        return survey;
    }

private:
    void count(const std::string& id, double time_s) {
        auto found = presence_.find(id);
        if (found == presence_.end()) {
            if (!params_.ego.empty() && id != params_.ego && presence_.size() >= kMaxSuggestionPool) {
                return;
            }
            found = presence_.emplace(id, Presence{0, time_s}).first;
        }
        ++found->second.steps;
        found->second.last_s = time_s;
    }

    /// Of equals, the earlier, and then the first by name.
    std::vector<std::string> longest_present(std::size_t count) const {
        using Entry = const decltype(presence_)::value_type*;
        std::vector<Entry> entries;
        entries.reserve(presence_.size());
        for (const auto& entry : presence_) {
            entries.push_back(&entry);
        }
        std::sort(entries.begin(), entries.end(), [](Entry a, Entry b) {
            return std::tie(b->second.steps, a->second.first_s, a->first) <
                   std::tie(a->second.steps, b->second.first_s, b->first);
        });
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
    std::unordered_map<std::string, Presence> presence_;
    UnitEvidence units_;
    /// Sorted by id.
    FcdStep previous_;
};

}  // namespace

Survey survey_trace(FcdReader& reader, const SurveyParams& params, SimTime duration, std::uint64_t seed) {
    Surveyor surveyor(params);
    while (!surveyor.has_seen_enough(duration)) {
        auto step = reader.next();
        if (!step) {
            break;
        }
        surveyor.see(std::move(*step));
    }
    return surveyor.conclude(reader.declares_metres(), duration, seed);
}

}  // namespace obu
