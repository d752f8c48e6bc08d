#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <unordered_map>
#include <utility>

#include "obusim/errors.h"
#include "obusim/traffic.h"
#include "platform/traffic/inputs/sumo/survey.h"
#include "platform/traffic/inputs/sumo/trace_file.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

struct OpenTrace {
    explicit OpenTrace(const std::filesystem::path& path)
        : file(std::make_unique<TraceFile>(path)),
          stream(file.get()),
          reader(open_fcd(stream, path.string())) {}

    std::unique_ptr<TraceFile> file;
    std::istream stream;
    std::unique_ptr<FcdReader> reader;
};

/// Whether no vehicle could have driven so far: SUMO moves one that is stuck to a free place on its route.
bool is_jump(double metres, double seconds, const FcdVehicle& from, const FcdVehicle& to) {
    constexpr double kFastestDriveMps = 100;
    constexpr double kAccelerationMps2 = 10;
    // Lanes are changed within one step, however short.
    constexpr double kSidestepM = 15;
    if (!from.speed_mps || !to.speed_mps) {
        return metres > kFastestDriveMps * seconds + kSidestepM;
    }
    const double faster_mps = std::max(std::abs(*from.speed_mps), std::abs(*to.speed_mps));
    const double mean_mps =
        std::min(faster_mps + kAccelerationMps2 * seconds / 2, std::max(2 * faster_mps, kFastestDriveMps));
    return metres > mean_mps * seconds + kSidestepM;
}

/// Follows the vehicles of a trace from the ego's first step, which is time zero, to its last.
class TraceMobility final : public Mobility {
public:
    TraceMobility(const TrafficParams& params, const TrafficRun& run, Survey survey)
        : survey_(std::move(survey)),
          range_m_(params.range_m),
          warmup_(run.warmup),
          trace_(params.file),
          next_(trace_.reader->next()) {
        world_.neighbours.emplace();
        while (next_ && next_->time_s < survey_.first_s) {
            next_ = trace_.reader->next();
        }
        if (!next_) {
            throw InputError(fmt::format("{}: the file changed while it was read", params.file.string()));
        }
    }

    SimTime next_update() const override { return next_ ? time_of(*next_) : kNever; }

    bool update(std::vector<Seat>& arrivals) override {
        step_ = std::move(*next_);
        next_ = step_.time_s < survey_.last_s ? trace_.reader->next() : std::nullopt;
        successors_.clear();
        if (next_) {
            for (const FcdVehicle& vehicle : next_->vehicles) {
                successors_.emplace(vehicle.id, &vehicle);
            }
        }

        for (World::Vehicle& vehicle : world_.seats) {
            vehicle.is_present = false;
        }
        world_.own.is_present = false;
        const auto ego = std::find_if(step_.vehicles.begin(), step_.vehicles.end(),
                                      [&](const FcdVehicle& vehicle) { return vehicle.id == survey_.ego; });
        if (ego == step_.vehicles.end()) {
            free_seats();
            return next_.has_value();
        }
        if (survey_.is_geographic) {
            world_.plane = Plane::in_degrees(ego->place);
        } else if (step_.time_s == survey_.first_s) {
            world_.plane = Plane::in_metres(ego->place);
        }
        const auto own = motion_of(*ego);
        world_.own = {0, own.has_value(), own.value_or(Motion{time_of(step_), ego->place})};
        count_neighbours(*ego);
        seat_neighbours(*ego, arrivals);
        return next_.has_value();
    }

    std::string vehicle_name(VehicleIndex vehicle) const override { return *names_.at(vehicle); }

    std::optional<double> progress() const override {
        const double span_s = survey_.last_s - survey_.first_s;
        return span_s > 0 ? std::clamp((step_.time_s - survey_.first_s) / span_s, 0.0, 1.0) : 1.0;
    }

    void describe(SourceReport& report) const override {
        report.ego = survey_.ego;
        report.notices = survey_.notices;
        if (time_of({survey_.last_s}) < warmup_) {
            report.neighbours.reset();
            report.notices.emplace_back(
                "the ego leaves the trace within run.warmup_s, so nothing is measured");
        }
    }

private:
    /// A vehicle that has been near the ego.
    struct Acquaintance {
        VehicleIndex index = 0;
        std::optional<Seat> seat;
        bool is_counted = false;
    };

    /// To the microsecond, which drops the noise of subtracting decimal fractions.
    SimTime time_of(const FcdStep& step) const {
        return std::chrono::round<std::chrono::microseconds>(wait_of(step.time_s - survey_.first_s));
    }

    Acquaintance& meet(const std::string& id) {
        const auto [entry, is_new] =
            known_.try_emplace(id, Acquaintance{static_cast<VehicleIndex>(names_.size())});
        if (is_new) {
            names_.push_back(&entry->first);
        }
        return entry->second;
    }

    /// Until the next step. Nothing if the vehicle is not in that.
    std::optional<Motion> motion_of(const FcdVehicle& vehicle) const {
        const auto found = successors_.find(vehicle.id);
        if (found == successors_.end()) {
            return std::nullopt;
        }
        const FcdVehicle& successor = *found->second;
        const double seconds = std::max(next_->time_s - step_.time_s, 1e-6);
        const Place way_m = world_.plane.offset_m(vehicle.place, successor.place);
        const double metres = world_.plane.distance_m(vehicle.place, successor.place);
        Motion motion{time_of(step_), vehicle.place};
        const bool drives = !is_jump(metres, seconds, vehicle, successor);
        if (drives) {
            motion.velocity = {(successor.place.x - vehicle.place.x) / seconds,
                               (successor.place.y - vehicle.place.y) / seconds};
        }
        motion.speed_mps = std::abs(vehicle.speed_mps.value_or(drives ? metres / seconds : 0));
        motion.heading_deg =
            vehicle.angle_deg ? std::fmod(std::fmod(*vehicle.angle_deg, 360) + 360, 360) : heading_of(way_m);
        return motion;
    }

    void count_neighbours(const FcdVehicle& ego) {
        if (time_of(step_) < warmup_) {
            return;
        }
        SourceReport::Neighbours& neighbours = *world_.neighbours;
        std::uint64_t count = 0;
        for (const FcdVehicle& vehicle : step_.vehicles) {
            if (&vehicle != &ego && world_.plane.distance_m(ego.place, vehicle.place) <= range_m_) {
                ++count;
                neighbours.distinct += std::exchange(meet(vehicle.id).is_counted, true) ? 0 : 1;
            }
        }
        neighbours_seen_ += count;
        neighbours.mean = static_cast<double>(neighbours_seen_) / static_cast<double>(++steps_counted_);
        neighbours.max = std::max(neighbours.max, count);
    }

    bool comes_in_range(const Motion& motion) const {
        const Motion& own = world_.own.motion;
        const Place p = world_.plane.offset_m(own.start, motion.start);
        const Place v = world_.plane.offset_m(own.velocity, motion.velocity);
        const double squared_speed = v.x * v.x + v.y * v.y;
        const double nearest_s = squared_speed > 0 ? -(p.x * v.x + p.y * v.y) / squared_speed : 0;
        const double s = std::clamp(nearest_s, 0.0, next_->time_s - step_.time_s);
        return std::hypot(p.x + v.x * s, p.y + v.y * s) <= range_m_;
    }

    void seat_neighbours(const FcdVehicle& ego, std::vector<Seat>& arrivals) {
        for (const FcdVehicle& vehicle : step_.vehicles) {
            const auto motion = &vehicle != &ego && world_.own.is_present ? motion_of(vehicle) : std::nullopt;
            if (!motion || !comes_in_range(*motion)) {
                continue;
            }
            Acquaintance& acquaintance = meet(vehicle.id);
            if (!acquaintance.seat) {
                acquaintance.seat = take_seat();
                holders_[*acquaintance.seat] = &acquaintance;
                arrivals.push_back(*acquaintance.seat);
            }
            world_.seats[*acquaintance.seat] = {acquaintance.index, true, *motion};
        }
        free_seats();
    }

    Seat take_seat() {
        if (free_.empty()) {
            free_.push_back(static_cast<Seat>(holders_.size()));
            holders_.emplace_back();
            world_.seats.emplace_back();
        }
        const Seat seat = free_.back();
        free_.pop_back();
        return seat;
    }

    void free_seats() {
        for (Seat seat = 0; seat < holders_.size(); ++seat) {
            if (holders_[seat] != nullptr && !world_.seats[seat].is_present) {
                std::exchange(holders_[seat], nullptr)->seat.reset();
                free_.push_back(seat);
            }
        }
    }

    Survey survey_;
    double range_m_;
    SimTime warmup_;
    OpenTrace trace_;
    FcdStep step_;
    std::optional<FcdStep> next_;
    /// The vehicles of `next_`.
    std::unordered_map<std::string_view, const FcdVehicle*> successors_;
    std::unordered_map<std::string, Acquaintance> known_;
    std::vector<const std::string*> names_;
    /// By seat.
    std::vector<Acquaintance*> holders_;
    std::vector<Seat> free_;
    std::uint64_t neighbours_seen_ = 0;
    std::uint64_t steps_counted_ = 0;
};

Traffic traffic_of_trace(const TrafficParams& params, const TrafficRun& run) {
    std::error_code unknown;
    if (std::filesystem::is_other(params.file, unknown)) {
        throw InputError(
            fmt::format("{}: a trace is read twice, so it cannot come from a pipe or a device; save it "
                        "to a file, gzipped if you like",
                        params.file.string()));
    }
    const auto& coordinates = std::get<std::string>(params.option("traffic.coordinates"));
    const SurveyParams wanted{
        params.file.string(), std::get<std::string>(params.option("traffic.ego")),
        std::get<bool>(params.option("traffic.draw_ego")),
        coordinates == "auto" ? std::nullopt : std::optional(coordinates == "geographic")};
    Survey survey = survey_trace(*OpenTrace(params.file).reader, wanted, run.duration, run.seed);
    return traffic_among(std::make_unique<TraceMobility>(params, run, std::move(survey)), params, run);
}

}  // namespace

InputType sumo_input() {
    const std::vector<PartKey> keys{
        {text_key("traffic.ego", "",
                  "The vehicle that carries the OBU. Without one, the one that is present longest.")},
        {flag_key(
             "traffic.draw_ego", false,
             "The seed draws the ego from the vehicles that stay for the whole run; with run.duration_s = 0, "
             "from those that stay at least half as long as the longest."),
         "an empty traffic.ego",
         [](const TrafficParams& params) {
             return std::get<std::string>(params.option("traffic.ego")).empty();
         }},
        {choice_key("traffic.coordinates", {"auto", "metres", "geographic"},
                    "What a trace's x and y are. With auto, its movements tell.")},
    };
    return {"sumo", InputKind::Positions, true, keys, traffic_of_trace};
}

}  // namespace obu
