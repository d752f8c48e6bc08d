#include "platform/traffic/mobility/city.h"

#include <algorithm>
#include <optional>

#include "platform/traffic/mobility/generated_road.h"

namespace obu {
namespace {

/// The count within range stays exact: whenever a vehicle crosses the edge of the range, the one that is
/// nearest to crossing it the other way is moved up to it. If none is near, the first is replaced instead.
class City final : public GeneratedRoad {
public:
    City(const TrafficParams& params, SimTime warmup, std::uint64_t seed)
        : GeneratedRoad(params, warmup, seed, 25) {
        make_seats(static_cast<double>(neighbours_) * mean_street_m(horizon_m_) / mean_street_m(range_m_));
        drivers_.resize(world_.seats.size());
    }

private:
    static constexpr Place kBlockM{250, 433};
    /// The OBU's steady speed stands for driving and waiting together, so the others drive faster.
    static constexpr double kSlowest = 1.4;
    static constexpr double kFastest = 2;
    static constexpr double kChanceToWait = 0.5;
    static constexpr double kLongestWaitS = 40;
    static constexpr double kLongestMoveUpM = 100;
    static constexpr std::size_t kMostSearched = 1024;

    enum class LegEnd { Crossing, Range, Horizon };

    struct Driver {
        Place direction;
        double speed_mps = 0;
        bool is_in_range = false;
        /// It has been in range after the warm-up, and left.
        bool is_counted = false;
        LegEnd leg_end = LegEnd::Crossing;
        /// Of its drive or its wait, when the leg ends.
        double left_s = 0;
    };
    /// The part of a street that is within a circle round the OBU.
    struct Street {
        Place middle;
        Place direction;
        double half_length_m;
    };
    struct Entrance {
        Place place;
        Place direction;
    };
    /// When a point that moves in a straight line enters and leaves a circle.
    struct Passage {
        double in;
        double out;
    };

    static double dot(Place a, Place b) { return a.x * b.x + a.y * b.y; }

    /// The circle is round the origin. If the line misses it, both are when it comes nearest.
    static Passage passage(Place start, Place step, double radius_m) {
        const double a = dot(step, step);
        const double b = dot(start, step);
        const double root = std::sqrt(std::max(0.0, b * b - a * (dot(start, start) - radius_m * radius_m)));
        return {(-root - b) / a, (root - b) / a};
    }

    static double mean_street_m(double radius_m) {
        double metres = M_PI * radius_m * radius_m / kBlockM.x + 2 * radius_m;
        for (int i = 1; i * kBlockM.y < radius_m; ++i) {
            metres += 4 * half_chord_m(radius_m, i * kBlockM.y);
        }
        return metres;
    }

    std::vector<Street> streets(SimTime now, double radius_m) const {
        const double x = world_.own.motion.at(now).x;
        std::vector<Street> found;
        for (auto i = std::lround(std::floor(-radius_m / kBlockM.y)) + 1; i * kBlockM.y < radius_m; ++i) {
            found.push_back({{x, i * kBlockM.y}, {1, 0}, half_chord_m(radius_m, i * kBlockM.y)});
        }
        for (auto i = std::lround(std::floor((x - radius_m) / kBlockM.x)) + 1; i * kBlockM.x < x + radius_m;
             ++i) {
            found.push_back({{i * kBlockM.x, 0}, {0, 1}, half_chord_m(radius_m, i * kBlockM.x - x)});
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

    void start(Seat seat) override {
        // Everybody starts out driving, so the run begins once the usual share waits at the crossings.
        const double settling_m = 2 * std::min(2 * horizon_m_, kBlockM.x + kBlockM.y);
        const SimTime start = -wait_of(settling_m / own_speed_mps());
        const bool is_in_range = seat < neighbours_;
        const auto choices = streets(start, is_in_range ? range_m_ : horizon_m_);
        std::vector<double> lengths(choices.size());
        std::transform(choices.begin(), choices.end(), lengths.begin(),
                       [](const Street& street) { return street.half_length_m; });
        Place place;
        do {
            const Street& street = choices[draw(lengths)];
            const double sense = random_.chance(0.5) ? 1 : -1;
            drivers_[seat] = {
                {street.direction.x * sense, street.direction.y * sense}, draw_speed(), is_in_range};
            place = along(street, random_.uniform(-1, 1));
        } while (!is_in_range && world_.plane.distance_m(world_.own.motion.at(start), place) < range_m_);
        to_crossing(seat, start, place);
    }

    void follow(Seat seat, SimTime now) override {
        const LegEnd end = drivers_[seat].leg_end;
        if (end == LegEnd::Crossing) {
            at_crossing(seat, now);
        } else if (end == LegEnd::Range && move_one_up(seat, now)) {
            Motion motion = world_.seats[seat].motion;
            motion.start = motion.at(now);
            motion.since = now;
            change_side(seat, now);
            begin_leg(seat, motion, drivers_[seat].left_s);
        } else {
            enter(seat, now);
        }
    }

    /// Takes one vehicle over the edge of the range, against the one in `crossing`. False if none is near.
    bool move_one_up(Seat crossing, SimTime now) {
        const bool leaves = !drivers_[crossing].is_in_range;
        const Place own = world_.own.motion.at(now);
        std::optional<Seat> nearest;
        double least_m = kLongestMoveUpM;
        for (std::size_t i = 1; i < std::min(drivers_.size(), kMostSearched); ++i) {
            const auto seat = static_cast<Seat>((crossing + i) % drivers_.size());
            const Motion& motion = world_.seats[seat].motion;
            if (drivers_[seat].is_in_range != leaves || motion.speed_mps == 0) {
                continue;
            }
            const Place direction = drivers_[seat].direction;
            const Place place = world_.plane.offset_m(own, motion.at(now));
            const Passage street = passage(place, direction, range_m_);
            const double metres = leaves ? street.out : street.in;
            const Place edge{place.x + direction.x * metres, place.y + direction.y * metres};
            const double outward =
                dot(edge, world_.plane.offset_m(world_.own.motion.velocity, motion.velocity));
            if (street.in < street.out && metres >= 0 && metres < least_m && (outward > 0) == leaves) {
                nearest = seat;
                least_m = metres;
            }
        }
        if (nearest) {
            const Place place = world_.seats[*nearest].motion.at(now);
            const Place direction = drivers_[*nearest].direction;
            change_side(*nearest, now);
            to_crossing(*nearest, now, {place.x + direction.x * least_m, place.y + direction.y * least_m});
        }
        return nearest.has_value();
    }

    void change_side(Seat seat, SimTime now) {
        Driver& driver = drivers_[seat];
        driver.is_in_range = !driver.is_in_range;
        if (!driver.is_in_range) {
            driver.is_counted = is_measured(now);
        } else if (!driver.is_counted) {
            count_neighbour(now);
        }
    }

    /// A new vehicle takes the seat, at the outer edge of the part of the city that the old one was in.
    void enter(Seat seat, SimTime now) {
        const bool is_in_range = drivers_[seat].is_in_range;
        const double radius_m = is_in_range ? range_m_ : horizon_m_;
        const double speed_mps = draw_speed();
        const Place own = world_.own.motion.at(now);
        std::vector<Entrance> entrances;
        std::vector<double> flows;
        for (const Street& street : streets(now, radius_m)) {
            for (const double sense : {-1.0, 1.0}) {
                const Place direction{street.direction.x * sense, street.direction.y * sense};
                const Place place = along(street, -sense);
                // The speed at which a vehicle here closes on the edge, along its street. The bound keeps a
                // street that only grazes the circle from taking every vehicle.
                const double closing_mps = speed_mps + own_speed_mps() * (place.x - own.x) /
                                                           std::max(street.half_length_m, radius_m / 2);
                const double inward = speed_mps * street.half_length_m + own_speed_mps() * (place.x - own.x);
                entrances.push_back({place, direction});
                flows.push_back(inward > 0 ? closing_mps : 0);
            }
        }
        const Entrance& entrance = entrances[draw(flows)];
        drivers_[seat] = {entrance.direction, speed_mps, is_in_range};
        replace(seat, now);
        if (is_in_range) {
            count_neighbour(now);
        }
        to_crossing(seat, now, entrance.place);
    }

    void at_crossing(Seat seat, SimTime now) {
        const Motion& motion = world_.seats[seat].motion;
        const Place near = motion.at(now);
        const Place crossing{std::round(near.x / kBlockM.x) * kBlockM.x,
                             std::round(near.y / kBlockM.y) * kBlockM.y};
        Place& direction = drivers_[seat].direction;
        if (motion.speed_mps > 0 && random_.chance(kChanceToWait)) {
            begin_leg(seat, drive(now, crossing, direction, 0), random_.uniform(0, kLongestWaitS));
            return;
        }
        if (random_.chance(0.5)) {
            const double sense = random_.chance(0.5) ? 1 : -1;
            direction = {direction.y * sense, -direction.x * sense};
        }
        to_crossing(seat, now, crossing);
    }

    void to_crossing(Seat seat, SimTime now, Place start) {
        const Driver& driver = drivers_[seat];
        const double block_m = driver.direction.x != 0 ? kBlockM.x : kBlockM.y;
        const double driven_m = dot(start, driver.direction);
        const double left_m = (std::floor(driven_m / block_m) + 1) * block_m - driven_m;
        begin_leg(seat, drive(now, start, driver.direction, driver.speed_mps), left_m / driver.speed_mps);
    }

    /// It ends early at the edge of the range or at the horizon.
    void begin_leg(Seat seat, const Motion& motion, double duration_s) {
        Driver& driver = drivers_[seat];
        const Place place = world_.plane.offset_m(world_.own.motion.at(motion.since), motion.start);
        const Place velocity = world_.plane.offset_m(world_.own.motion.velocity, motion.velocity);
        const Passage range = passage(place, velocity, range_m_);
        const bool enters = range.in < range.out && range.in + range.out > 0;
        const double to_edge_s = std::max(0.0, driver.is_in_range ? range.out
                                               : enters           ? range.in
                                                                  : passage(place, velocity, horizon_m_).out);
        driver.leg_end = duration_s < to_edge_s         ? LegEnd::Crossing
                         : driver.is_in_range || enters ? LegEnd::Range
                                                        : LegEnd::Horizon;
        driver.left_s = duration_s - to_edge_s;
        begin(seat, motion, std::min(duration_s, to_edge_s));
    }

    static Place along(const Street& street, double share) {
        const double metres = share * street.half_length_m;
        return {street.middle.x + street.direction.x * metres, street.middle.y + street.direction.y * metres};
    }

    double draw_speed() { return own_speed_mps() * random_.uniform(kSlowest, kFastest); }

    std::vector<Driver> drivers_;
};

}  // namespace

std::unique_ptr<Mobility> make_city(const TrafficParams& params, SimTime warmup, std::uint64_t seed) {
    return std::make_unique<City>(params, warmup, seed);
}

}  // namespace obu
