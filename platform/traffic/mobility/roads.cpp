#include "platform/traffic/mobility/roads.h"

#include <algorithm>
#include <array>

#include "platform/traffic/mobility/city.h"
#include "platform/traffic/mobility/generated_road.h"
#include "platform/traffic/options.h"

namespace obu {
namespace {

const std::string& road_of(const TrafficParams& params) {
    return std::get<std::string>(params.option("traffic.road"));
}

/// Each vehicle keeps its place ahead of or behind the OBU, for an exponentially distributed time.
class Convoy final : public GeneratedRoad {
public:
    Convoy(const TrafficParams& params, SimTime warmup, std::uint64_t seed)
        : GeneratedRoad(params, warmup, seed, 100), mean_contact_s_(params.number("traffic.mean_contact_s")) {
        make_seats(static_cast<double>(neighbours_) * horizon_m_ / range_m_);
    }

private:
    void start(Seat seat) override { join(seat, {}); }

    void follow(Seat seat, SimTime now) override {
        replace(seat, now);
        if (seat < neighbours_) {
            count_neighbour(now);
        }
        join(seat, now);
    }

    void join(Seat seat, SimTime now) {
        const double stretch_m = seat < neighbours_ ? range_m_ : horizon_m_ - range_m_;
        const double drawn_m = random_.uniform(-stretch_m, stretch_m);
        const double ahead_m = seat < neighbours_ ? drawn_m : drawn_m + std::copysign(range_m_, drawn_m);
        begin(seat, drive(now, {world_.own.motion.at(now).x + ahead_m, 0}, {1, 0}, own_speed_mps()),
              mean_contact_s_ > 0 ? random_.exponential(mean_contact_s_) : INFINITY);
    }

    double mean_contact_s_;
};

/// A straight road on which a seat keeps its lane and speed. When its vehicle leaves at one end, a new one
/// enters at the other, so the traffic is the same at all times.
class StraightRoad : public GeneratedRoad {
protected:
    using GeneratedRoad::GeneratedRoad;

    /// Of the lane at this offset, which the OBU is always in the middle of.
    virtual double half_length_m(double offset_m) const = 0;

    void drive_to_end(Seat seat, const Motion& motion) {
        const double gain_mps = motion.velocity.x - own_speed_mps();
        const double ahead_m = motion.start.x - world_.own.motion.at(motion.since).x;
        begin(seat, motion, (std::copysign(half_length_m(motion.start.y), gain_mps) - ahead_m) / gain_mps);
    }

private:
    void follow(Seat seat, SimTime now) override {
        Motion motion = world_.seats[seat].motion;
        const double gain_mps = motion.velocity.x - own_speed_mps();
        motion.start.x = world_.own.motion.at(now).x - std::copysign(half_length_m(motion.start.y), gain_mps);
        motion.since = now;
        replace(seat, now);
        // For each that enters the road, one further on enters the range.
        count_neighbour(now);
        drive_to_end(seat, motion);
    }
};

/// Three lanes each way. The traffic within range is repeated ahead and behind, up to the horizon, so one
/// vehicle comes into range just as another leaves it.
class Motorway final : public StraightRoad {
public:
    Motorway(const TrafficParams& params, SimTime warmup, std::uint64_t seed, double usual_speed_kmh)
        : StraightRoad(params, warmup, seed, usual_speed_kmh),
          repeats_(2 * std::ceil((horizon_m_ / range_m_ - 1) / 2) + 1) {
        make_seats(static_cast<double>(neighbours_) * repeats_);
    }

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

    double half_length_m(double offset_m) const override {
        return repeats_ * half_chord_m(range_m_, offset_m);
    }

    void start(Seat seat) override {
        drive_to_end(seat, seat < neighbours_ ? in_range(seat) : repeated(seat));
    }

    Motion in_range(Seat seat) {
        const Lane& lane = kLanes[seat % kLanes.size()];
        // The road narrows if the range would not cover it.
        const double y = lane.offset * std::min(kLaneWidthM, range_m_ / 10);
        // One vehicle to each equal stretch of a lane.
        const std::size_t in_lane = (neighbours_ - 1 - seat % kLanes.size()) / kLanes.size() + 1;
        const std::size_t stretch = seat / kLanes.size();
        const double along =
            (static_cast<double>(stretch) + random_.uniform()) / static_cast<double>(in_lane);
        const double speed_mps =
            own_speed_mps() * std::abs(lane.speed) * random_.uniform(1 - kSpeedSpread, 1 + kSpeedSpread);
        return drive({}, {(2 * along - 1) * half_chord_m(range_m_, y), y}, {std::copysign(1, lane.speed), 0},
                     speed_mps);
    }

    Motion repeated(Seat seat) const {
        Motion motion = world_.seats[seat % neighbours_].motion;
        const std::size_t repeat = seat / neighbours_;
        const double chords = std::remainder(static_cast<double>(repeat), repeats_);
        motion.start.x += 2 * chords * half_chord_m(range_m_, motion.start.y);
        return motion;
    }

    /// Odd, with the range in the middle.
    double repeats_;
};

/// One evenly spaced file of vehicles. The OBU overtakes it, and so meets senders at every distance.
class Line final : public StraightRoad {
public:
    Line(const TrafficParams& params, SimTime warmup, std::uint64_t seed)
        : StraightRoad(params, warmup, seed, 100),
          per_m_(params.number("traffic.density_per_km") / 1000),
          phase_(random_.uniform()) {
        make_seats(std::ceil(2 * horizon_m_ * per_m_));
        const double mean = 2 * range_m_ * per_m_;
        const auto most = static_cast<std::uint64_t>(std::ceil(mean));
        world_.neighbours = {most, mean, most};
    }

private:
    /// Of the OBU's.
    static constexpr double kSpeedShare = 0.7;

    double half_length_m(double /*offset_m*/) const override {
        return static_cast<double>(world_.seats.size()) / per_m_ / 2;
    }

    void start(Seat seat) override {
        const Place place{(seat + phase_) / per_m_ - half_length_m(0), 0};
        drive_to_end(seat, drive({}, place, {1, 0}, kSpeedShare * own_speed_mps()));
    }

    double per_m_;
    double phase_;
};

}  // namespace

std::unique_ptr<Mobility> make_road(const TrafficParams& params, SimTime warmup, std::uint64_t seed) {
    const std::string& road = road_of(params);
    if (road == "motorway" || road == "jam") {
        return std::make_unique<Motorway>(params, warmup, seed, road == "jam" ? 4 : 115);
    }
    if (road == "city") {
        return make_city(params, warmup, seed);
    }
    if (road == "line") {
        return std::make_unique<Line>(params, warmup, seed);
    }
    return std::make_unique<Convoy>(params, warmup, seed);
}

std::vector<PartKey> road_keys() {
    return {
        {integer_key("traffic.neighbours", 8, 0, 100'000, "",
                     "Vehicles within traffic.range_m. With a radio, the road goes on as densely beyond."),
         "a traffic.road other than line",
         [](const TrafficParams& params) { return road_of(params) != "line"; }},
        {choice_key("traffic.road", {"none", "motorway", "city", "jam", "line"},
                    "Where the neighbours drive. With none, each keeps its distance until it leaves.")},
        {number_key("traffic.density_per_km", 60, 0, 10'000, "1/km",
                    "Vehicles on the line, all lanes together."),
         "traffic.road = line", [](const TrafficParams& params) { return road_of(params) == "line"; }},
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
