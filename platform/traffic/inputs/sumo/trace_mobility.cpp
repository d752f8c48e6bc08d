#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "obusim/traffic.h"
#include "platform/traffic/inputs/sumo/legs.h"
#include "platform/traffic/inputs/sumo/survey.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

/// Whether no vehicle could have driven so far: SUMO moves one that is stuck to a free place on its route.
bool is_jump(double metres, double seconds, const TraceSample& from, const Leg::End& to) {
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
    TraceMobility(std::unique_ptr<Trace> trace, const SurveyParams& wanted, const TrafficParams& params,
                  const TrafficRun& run)
        : trace_(std::move(trace)),
          survey_(survey_trace(*trace_, wanted, run.duration, run.seed)),
          range_m_(params.range_m),
          horizon_m_(params.horizon_m()),
          warmup_(run.warmup),
          legs_(*trace_, wanted, std::move(survey_.bridges)),
          next_(legs_.next()) {
        world_.neighbours.emplace();
        while (next_ && next_->time_s < survey_.first_s) {
            take_step();
            keep_long_legs();
        }
        if (!next_) {
            throw InputError(fmt::format("{}: the file changed while it was read", wanted.file));
        }
    }

    SimTime next_update() const override { return next_ ? time_of(next_->time_s) : kNever; }

    bool update(std::vector<Seat>& arrivals) override {
        take_step();
        std::vector<const Leg*> changed;
        const Leg* ego = nullptr;
        for (const Leg& leg : step_.legs) {
            if (leg.from.id == survey_.ego) {
                ego = &leg;
            } else {
                changed.push_back(&leg);
            }
        }
        if (ego != nullptr) {
            move_ego(*ego);
            // A turn of the ego changes who will come near.
            for (const auto& [id, leg] : long_legs_) {
                changed.push_back(&leg);
            }
            count_neighbours(ego->from.place, changed);
        }
        for (const Leg* leg : changed) {
            seat(*leg, arrivals);
        }
        free_seats();
        keep_long_legs();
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
        if (time_of(survey_.last_s) < warmup_) {
            report.neighbours.reset();
            report.notices.emplace_back(
                "the ego leaves the trace within run.warmup_s, so nothing is measured");
        } else if (names_.empty()) {
            report.notices.push_back(fmt::format(
                "no vehicle of the trace comes near {}, so the OBU hears none; try another traffic.ego",
                shown(survey_.ego)));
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
    SimTime time_of(double trace_s) const {
        return std::chrono::round<std::chrono::microseconds>(wait_of(trace_s - survey_.first_s));
    }

    void take_step() {
        step_ = std::move(*next_);
        next_ = step_.time_s < survey_.last_s ? legs_.next() : std::nullopt;
        for (const Leg& leg : step_.legs) {
            long_legs_.erase(leg.from.id);
        }
    }

    void keep_long_legs() {
        for (const Leg& leg : step_.legs) {
            if (leg.to && next_ && leg.to->time_s > next_->time_s && leg.from.id != survey_.ego) {
                long_legs_.emplace(leg.from.id, leg);
            }
        }
    }

    void move_ego(const Leg& leg) {
        if (survey_.is_geographic) {
            world_.plane = Plane::in_degrees(leg.from.place);
        } else if (step_.time_s == survey_.first_s) {
            world_.plane = Plane::in_metres(leg.from.place);
        }
        const bool drives_on = leg.to && next_;
        world_.own = {0, drives_on,
                      drives_on ? motion_of(leg) : Motion{time_of(step_.time_s), leg.from.place}};
        own_end_s_ = drives_on ? leg.to->time_s : step_.time_s;
    }

    Acquaintance& meet(const std::string& id) {
        const auto [entry, is_new] =
            known_.try_emplace(id, Acquaintance{static_cast<VehicleIndex>(names_.size())});
        if (is_new) {
            names_.push_back(&entry->first);
        }
        return entry->second;
    }

    /// From the present step to the leg's end, which it must have.
    Motion motion_of(const Leg& leg) const {
        const TraceSample& from = leg.from;
        const Leg::End& to = *leg.to;
        const double seconds = std::max(to.time_s - leg.start_s, 1e-6);
        const Place way_m = world_.plane.offset_m(from.place, to.place);
        const double metres = world_.plane.distance_m(from.place, to.place);
        Motion motion{time_of(step_.time_s), from.place};
        const bool drives = !is_jump(metres, seconds, from, to);
        if (drives) {
            const double driven_s = step_.time_s - leg.start_s;
            motion.velocity = {(to.place.x - from.place.x) / seconds, (to.place.y - from.place.y) / seconds};
            motion.start = {from.place.x + motion.velocity.x * driven_s,
                            from.place.y + motion.velocity.y * driven_s};
        }
        motion.speed_mps = std::abs(from.speed_mps.value_or(drives ? metres / seconds : 0));
        motion.heading_deg =
            from.angle_deg ? std::fmod(std::fmod(*from.angle_deg, 360) + 360, 360) : heading_of(way_m);
        return motion;
    }

    void count_neighbours(Place ego, const std::vector<const Leg*>& others) {
        if (time_of(step_.time_s) < warmup_) {
            return;
        }
        SourceReport::Neighbours& neighbours = *world_.neighbours;
        std::uint64_t count = 0;
        for (const Leg* leg : others) {
            const Place place = leg->start_s == step_.time_s ? leg->from.place : motion_of(*leg).start;
            if (world_.plane.distance_m(ego, place) <= range_m_) {
                ++count;
                neighbours.distinct += std::exchange(meet(leg->from.id).is_counted, true) ? 0 : 1;
            }
        }
        neighbours_seen_ += count;
        neighbours.mean = static_cast<double>(neighbours_seen_) / static_cast<double>(++steps_counted_);
        neighbours.max = std::max(neighbours.max, count);
    }

    bool comes_within_horizon(const Motion& motion, double until_s) const {
        const Motion& own = world_.own.motion;
        const Place p = world_.plane.offset_m(own.at(motion.since), motion.start);
        const Place v = world_.plane.offset_m(own.velocity, motion.velocity);
        const double squared_speed = v.x * v.x + v.y * v.y;
        const double nearest_s = squared_speed > 0 ? -(p.x * v.x + p.y * v.y) / squared_speed : 0;
        const double s = std::clamp(nearest_s, 0.0, std::max(0.0, until_s - step_.time_s));
        return std::hypot(p.x + v.x * s, p.y + v.y * s) <= horizon_m_;
    }

    /// A vehicle holds a seat if it comes within the horizon before its leg or the ego's ends.
    void seat(const Leg& leg, std::vector<Seat>& arrivals) {
        const auto motion = leg.to && world_.own.is_present ? std::optional(motion_of(leg)) : std::nullopt;
        if (!motion || !comes_within_horizon(*motion, std::min(leg.to->time_s, own_end_s_))) {
            if (const auto known = known_.find(leg.from.id); known != known_.end() && known->second.seat) {
                left_.push_back(*known->second.seat);
            }
            return;
        }
        Acquaintance& acquaintance = meet(leg.from.id);
        if (!acquaintance.seat) {
            acquaintance.seat = take_seat();
            holders_[*acquaintance.seat] = &acquaintance;
            arrivals.push_back(*acquaintance.seat);
        }
        world_.seats[*acquaintance.seat] = {acquaintance.index, true, *motion};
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
        std::sort(left_.begin(), left_.end());
        for (const Seat seat : left_) {
            world_.seats[seat].is_present = false;
            std::exchange(holders_[seat], nullptr)->seat.reset();
            free_.push_back(seat);
        }
        left_.clear();
    }

    std::unique_ptr<Trace> trace_;
    Survey survey_;
    double range_m_;
    double horizon_m_;
    SimTime warmup_;
    LegReader legs_;
    LegStep step_;
    std::optional<LegStep> next_;
    /// By id, the other vehicles' legs that last past the step after their start.
    std::map<std::string, Leg> long_legs_;
    double own_end_s_ = 0;
    std::unordered_map<std::string, Acquaintance> known_;
    std::vector<const std::string*> names_;
    /// By seat.
    std::vector<Acquaintance*> holders_;
    std::vector<Seat> free_;
    /// In the present step.
    std::vector<Seat> left_;
    std::uint64_t neighbours_seen_ = 0;
    std::uint64_t steps_counted_ = 0;
};

Traffic traffic_of_trace(const TrafficParams& params, const TrafficRun& run) {
    const auto& coordinates = std::get<std::string>(params.option("traffic.coordinates"));
    const SurveyParams wanted{
        params.file.string(), std::get<std::string>(params.option("traffic.ego")),
        std::get<bool>(params.option("traffic.draw_ego")),
        coordinates == "auto" ? std::nullopt : std::optional(coordinates == "geographic"),
        std::get<std::string>(params.option("traffic.vehicle_types"))};
    return traffic_among(std::make_unique<TraceMobility>(open_trace(params.file), wanted, params, run),
                         params, run);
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
        {text_key(
            "traffic.vehicle_types", "",
            "Only a trace's vehicles of these types take part, as in \"car, truck*\". Without any, all do.")},
    };
    return {"sumo", InputKind::Positions, true, keys, traffic_of_trace};
}

}  // namespace obu
