#include "platform/traffic/mobility/roads.h"

#include <algorithm>
#include <array>

#include "obusim/random.h"
#include "platform/traffic/mobility/turn_order.h"
#include "platform/traffic/options.h"

namespace obu {
namespace {

constexpr double kKmhPerMps = 3.6;

Motion drive(SimTime now, Place start, Place direction, double speed_mps) {
    return {now, start, {direction.x * speed_mps, direction.y * speed_mps}, speed_mps, heading_of(direction)};
}

std::size_t neighbours_of(const TrafficParams& params) {
    return static_cast<std::size_t>(params.number("traffic.neighbours"));
}

const std::string& road_of(const TrafficParams& params) {
    return std::get<std::string>(params.option("traffic.road"));
}

/// What the roads share. The OBU's vehicle drives east along y = 0 at a steady speed, and each other vehicle
/// drives one straight leg after another.
class GeneratedRoad : public Mobility {
public:
    GeneratedRoad(const TrafficParams& params, SimTime warmup, std::uint64_t seed, double usual_speed_kmh)
        : random_(seed, "mobility"),
          range_m_(params.range_m),
          warmup_(warmup),
          leaves_(neighbours_of(params)) {
        const double given_kmh = params.number("traffic.speed_kmh");
        const double speed_kmh = given_kmh > 0 ? given_kmh : usual_speed_kmh;
        const std::size_t count = leaves_.size();
        world_.own = {0, true, drive({}, {}, {1, 0}, speed_kmh / kKmhPerMps)};
        world_.seats.resize(count);
        world_.neighbours = {count, static_cast<double>(count), count};
    }

    SimTime next_update() const override { return has_started_ ? agenda_.next_time() : SimTime{}; }

    bool update(std::vector<Seat>& arrivals) override {
        if (!has_started_) {
            has_started_ = true;
            for (Seat seat = 0; seat < world_.seats.size(); ++seat) {
                begin(seat, first_leg(seat));
            }
            while (agenda_.next_time() < SimTime{}) {
                follow(agenda_.take());
            }
            for (Seat seat = 0; seat < world_.seats.size(); ++seat) {
                admit(seat, arrivals);
            }
            return true;
        }
        const auto turn = agenda_.take();
        if (leaves_[turn.seat]) {
            admit(turn.seat, arrivals);
            world_.neighbours->distinct += turn.time > warmup_ ? 1 : 0;
        }
        follow(turn);
        return true;
    }

protected:
    struct Leg {
        Motion motion;
        /// Unless the vehicle leaves the range first.
        double duration_s = INFINITY;
        bool is_last = false;
    };

    /// Of a vehicle that is in range at the start. A road that needs time to settle starts before time zero.
    virtual Leg first_leg(Seat seat) = 0;
    /// Of the vehicle that replaces the one in `seat`.
    virtual Leg entering_leg(Seat seat, SimTime now) = 0;
    virtual Leg next_leg(Seat seat, SimTime now) {
        Motion motion = world_.seats[seat].motion;
        motion.start = motion.at(now);
        motion.since = now;
        return {motion};
    }

    double own_speed_mps() const { return world_.own.motion.speed_mps; }
    /// Half the length of a straight road within range, if it passes at this distance.
    double half_chord_m(double offset_m) const {
        return std::sqrt(std::max(0.0, range_m_ * range_m_ - offset_m * offset_m));
    }

    RandomStream random_;
    const double range_m_;

private:
    void admit(Seat seat, std::vector<Seat>& arrivals) {
        world_.seats[seat].index = vehicles_++;
        world_.seats[seat].is_present = true;
        arrivals.push_back(seat);
    }

    void follow(const TurnOrder::Turn& turn) {
        begin(turn.seat,
              leaves_[turn.seat] ? entering_leg(turn.seat, turn.time) : next_leg(turn.seat, turn.time));
    }

    void begin(Seat seat, const Leg& leg) {
        world_.seats[seat].motion = leg.motion;
        const double in_range_s = seconds_in_range(leg.motion);
        const double seconds = std::min(in_range_s, leg.duration_s);
        if (std::isfinite(seconds)) {
            leaves_[seat] = leg.is_last || in_range_s <= leg.duration_s;
            agenda_.add({leg.motion.since + std::max(wait_of(seconds), SimTime{1}), seat, 0});
        }
    }

    double seconds_in_range(const Motion& motion) const {
        const Place p = world_.plane.offset_m(world_.own.motion.at(motion.since), motion.start);
        const Place v = world_.plane.offset_m(world_.own.motion.velocity, motion.velocity);
        const double a = v.x * v.x + v.y * v.y;
        if (a == 0) {
            return INFINITY;
        }
        const double b = p.x * v.x + p.y * v.y;
        const double c = p.x * p.x + p.y * p.y - range_m_ * range_m_;
        return std::max(0.0, (std::sqrt(std::max(0.0, b * b - a * c)) - b) / a);
    }

    SimTime warmup_;
    bool has_started_ = false;
    VehicleIndex vehicles_ = 0;
    TurnOrder agenda_;
    /// For each seat, whether the vehicle leaves at the end of its leg.
    std::vector<bool> leaves_;
};

/// Each vehicle keeps its place ahead of or behind the OBU, for an exponentially distributed time.
class Convoy final : public GeneratedRoad {
public:
    Convoy(const TrafficParams& params, SimTime warmup, std::uint64_t seed)
        : GeneratedRoad(params, warmup, seed, 100),
          mean_contact_s_(params.number("traffic.mean_contact_s")) {}

private:
    Leg first_leg(Seat seat) override { return entering_leg(seat, {}); }

    Leg entering_leg(Seat /*seat*/, SimTime now) override {
        const Place start{world_.own.motion.at(now).x + random_.uniform(-range_m_, range_m_), 0};
        return {drive(now, start, {1, 0}, own_speed_mps()),
                mean_contact_s_ > 0 ? random_.exponential(mean_contact_s_) : INFINITY, true};
    }

    double mean_contact_s_;
};

/// Three lanes each way. A seat keeps its lane and speed, so the traffic is the same at all times.
class Motorway final : public GeneratedRoad {
public:
    using GeneratedRoad::GeneratedRoad;

private:
    struct Lane {
        /// In lane widths.
        double offset;
        /// As a multiple of the OBU's; negative for oncoming traffic.
        double speed;
    };
    static constexpr std::array<Lane, 6> kLanes{{{0, 1}, {4, -1}, {-1, 0.8}, {5, -0.8}, {1, 1.2}, {3, -1.2}}};
    static constexpr double kLaneWidthM = 4;
    static constexpr double kSpeedSpread = 0.05;

    Leg first_leg(Seat seat) override {
        const Lane& lane = kLanes[seat % kLanes.size()];
        // The road narrows if the range would not cover it.
        const double y = lane.offset * std::min(kLaneWidthM, range_m_ / 10);
        // One vehicle to each equal stretch of a lane.
        const std::size_t in_lane = (world_.seats.size() - 1 - seat % kLanes.size()) / kLanes.size() + 1;
        const std::size_t stretch = seat / kLanes.size();
        const double along =
            (static_cast<double>(stretch) + random_.uniform()) / static_cast<double>(in_lane);
        const double speed_mps =
            own_speed_mps() * std::abs(lane.speed) * random_.uniform(1 - kSpeedSpread, 1 + kSpeedSpread);
        return {
            drive({}, {(2 * along - 1) * half_chord_m(y), y}, {std::copysign(1, lane.speed), 0}, speed_mps)};
    }

    Leg entering_leg(Seat seat, SimTime now) override {
        Motion motion = world_.seats[seat].motion;
        const double gain_mps = motion.velocity.x - own_speed_mps();
        motion.start.x = world_.own.motion.at(now).x - std::copysign(half_chord_m(motion.start.y), gain_mps);
        motion.since = now;
        return {motion};
    }
};

/// A grid of streets. At a crossing a vehicle may wait, and then drives on or turns.
class City final : public GeneratedRoad {
public:
    City(const TrafficParams& params, SimTime warmup, std::uint64_t seed)
        : GeneratedRoad(params, warmup, seed, 25), drivers_(neighbours_of(params)) {}

private:
    static constexpr Place kBlockM{250, 433};
    /// The OBU's steady speed stands for driving and waiting together, so the others drive faster.
    static constexpr double kSlowest = 1.4;
    static constexpr double kFastest = 2;
    static constexpr double kChanceToWait = 0.5;
    static constexpr double kLongestWaitS = 40;

    struct Driver {
        Place direction;
        double speed_mps = 0;
    };
    /// The part of a street that is in range.
    struct Street {
        Place middle;
        Place direction;
        double half_length_m;
    };
    struct Entrance {
        Place place;
        Place direction;
    };

    std::vector<Street> streets(SimTime now) const {
        const double x = world_.own.motion.at(now).x;
        std::vector<Street> found;
        for (auto i = std::lround(std::floor(-range_m_ / kBlockM.y)) + 1; i * kBlockM.y < range_m_; ++i) {
            found.push_back({{x, i * kBlockM.y}, {1, 0}, half_chord_m(i * kBlockM.y)});
        }
        for (auto i = std::lround(std::floor((x - range_m_) / kBlockM.x)) + 1; i * kBlockM.x < x + range_m_;
             ++i) {
            found.push_back({{i * kBlockM.x, 0}, {0, 1}, half_chord_m(i * kBlockM.x - x)});
        }
        return found;
    }

    /// The index of one of the weights, drawn in proportion to them.
    std::size_t draw(const std::vector<double>& weights) {
        std::size_t chosen = 0;
        double total = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            total += weights[i];
            chosen = random_.uniform() * total < weights[i] ? i : chosen;
        }
        return chosen;
    }

    Leg first_leg(Seat seat) override {
        // Everybody starts out driving, so the run begins once the usual share waits at the crossings.
        const double settling_m = 2 * std::min(2 * range_m_, kBlockM.x + kBlockM.y);
        const SimTime start = -wait_of(settling_m / own_speed_mps());
        const auto choices = streets(start);
        std::vector<double> lengths(choices.size());
        std::transform(choices.begin(), choices.end(), lengths.begin(),
                       [](const Street& street) { return street.half_length_m; });
        const Street& street = choices[draw(lengths)];
        const double sense = random_.chance(0.5) ? 1 : -1;
        drivers_[seat] = {{street.direction.x * sense, street.direction.y * sense}, draw_speed()};
        return to_crossing(seat, start, along(street, random_.uniform(-1, 1)));
    }

    Leg entering_leg(Seat seat, SimTime now) override {
        const double speed_mps = draw_speed();
        const Place own = world_.own.motion.at(now);
        std::vector<Entrance> entrances;
        std::vector<double> flows;
        for (const Street& street : streets(now)) {
            for (const double sense : {-1.0, 1.0}) {
                const Place direction{street.direction.x * sense, street.direction.y * sense};
                const Place place = along(street, -sense);
                // The speed at which a vehicle here closes on the edge of the range, along its street. The
                // bound keeps a street that only grazes the range from taking every vehicle.
                const double closing_mps = speed_mps + own_speed_mps() * (place.x - own.x) /
                                                           std::max(street.half_length_m, range_m_ / 2);
                const double inward = speed_mps * street.half_length_m + own_speed_mps() * (place.x - own.x);
                entrances.push_back({place, direction});
                flows.push_back(inward > 0 ? closing_mps : 0);
            }
        }
        const Entrance& entrance = entrances[draw(flows)];
        drivers_[seat] = {entrance.direction, speed_mps};
        return to_crossing(seat, now, entrance.place);
    }

    Leg next_leg(Seat seat, SimTime now) override {
        const Motion& motion = world_.seats[seat].motion;
        const Place near = motion.at(now);
        const Place crossing{std::round(near.x / kBlockM.x) * kBlockM.x,
                             std::round(near.y / kBlockM.y) * kBlockM.y};
        Place& direction = drivers_[seat].direction;
        if (motion.speed_mps > 0 && random_.chance(kChanceToWait)) {
            return {drive(now, crossing, direction, 0), random_.uniform(0, kLongestWaitS)};
        }
        if (random_.chance(0.5)) {
            const double sense = random_.chance(0.5) ? 1 : -1;
            direction = {direction.y * sense, -direction.x * sense};
        }
        return to_crossing(seat, now, crossing);
    }

    Leg to_crossing(Seat seat, SimTime now, Place start) const {
        const Driver& driver = drivers_[seat];
        const double block_m = driver.direction.x != 0 ? kBlockM.x : kBlockM.y;
        const double driven_m = start.x * driver.direction.x + start.y * driver.direction.y;
        const double left_m = (std::floor(driven_m / block_m) + 1) * block_m - driven_m;
        return {drive(now, start, driver.direction, driver.speed_mps), left_m / driver.speed_mps};
    }

    static Place along(const Street& street, double share) {
        const double metres = share * street.half_length_m;
        return {street.middle.x + street.direction.x * metres, street.middle.y + street.direction.y * metres};
    }

    double draw_speed() { return own_speed_mps() * random_.uniform(kSlowest, kFastest); }

    std::vector<Driver> drivers_;
};

}  // namespace

std::unique_ptr<Mobility> make_road(const TrafficParams& params, SimTime warmup, std::uint64_t seed) {
    const std::string& road = road_of(params);
    if (road == "motorway" || road == "jam") {
        return std::make_unique<Motorway>(params, warmup, seed, road == "jam" ? 4 : 115);
    }
    if (road == "city") {
        return std::make_unique<City>(params, warmup, seed);
    }
    return std::make_unique<Convoy>(params, warmup, seed);
}

std::vector<PartKey> road_keys() {
    return {
        {integer_key("traffic.neighbours", 8, 0, 100'000, "",
                     "Senders in range. One that leaves is replaced.")},
        {choice_key("traffic.road", {"none", "motorway", "city", "jam"},
                    "Where the neighbours drive. With none, each keeps its distance until it leaves.")},
        {number_key("traffic.speed_kmh", 0, 0, 500, "km/h",
                    "Of the OBU's vehicle; the others drive in proportion. 0: the road's usual speed.")},
        {number_key("traffic.mean_contact_s", 65, 0, 1e6, "s",
                    "How long a neighbour stays in range. 0: nobody leaves."),
         "traffic.road = none", [](const TrafficParams& params) { return road_of(params) == "none"; },
         [](const KeyValue& value) {
             return objection_to_life("traffic.mean_contact_s", std::get<double>(value));
         }},
    };
}

}  // namespace obu
