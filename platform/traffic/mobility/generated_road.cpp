#include "platform/traffic/mobility/generated_road.h"

#include <fmt/core.h>

#include <algorithm>

#include "obusim/errors.h"

namespace obu {

GeneratedRoad::GeneratedRoad(const TrafficParams& params, SimTime warmup, std::uint64_t seed,
                             double usual_speed_kmh)
    : random_(seed, "mobility"),
      range_m_(params.range_m),
      horizon_m_(params.horizon_m()),
      neighbours_(static_cast<std::size_t>(params.number("traffic.neighbours"))),
      warmup_(warmup) {
    constexpr double kKmhPerMps = 3.6;
    const double given_kmh = params.number("traffic.speed_kmh");
    const double speed_kmh = given_kmh > 0 ? given_kmh : usual_speed_kmh;
    world_.own = {0, true, drive({}, {}, {1, 0}, speed_kmh / kKmhPerMps)};
    world_.neighbours = {neighbours_, static_cast<double>(neighbours_), neighbours_};
}

void GeneratedRoad::make_seats(double count) {
    constexpr double kMostVehicles = 1e6;
    if (count > kMostVehicles) {
        throw InputError(fmt::format(
            "at this density the road holds {:.0f} vehicles within the radio's horizon of {:.0f} m, and the "
            "limit is {:.0f}; lower traffic.neighbours or traffic.density_per_km, raise traffic.range_m, or "
            "shorten the radio's reach",
            count, horizon_m_, kMostVehicles));
    }
    world_.seats.resize(static_cast<std::size_t>(std::lround(count)));
    legs_.resize(world_.seats.size());
}

bool GeneratedRoad::update(std::vector<Seat>& arrivals) {
    if (has_started_) {
        take_turn();
    } else {
        for (Seat seat = 0; seat < world_.seats.size(); ++seat) {
            start(seat);
        }
        while (agenda_.next_time() < SimTime{}) {
            take_turn();
        }
        has_started_ = true;
        for (Seat seat = 0; seat < world_.seats.size(); ++seat) {
            replace(seat, {});
        }
    }
    arrivals.insert(arrivals.end(), arrivals_.begin(), arrivals_.end());
    arrivals_.clear();
    return true;
}

void GeneratedRoad::take_turn() {
    if (const auto turn = agenda_.take(); turn.tenure == legs_[turn.seat]) {
        follow(turn.seat, turn.time);
    }
}

void GeneratedRoad::begin(Seat seat, const Motion& motion, double duration_s) {
    world_.seats[seat].motion = motion;
    ++legs_[seat];
    if (std::isfinite(duration_s)) {
        agenda_.add({motion.since + std::max(wait_of(duration_s), SimTime{1}), seat, legs_[seat]});
    }
}

void GeneratedRoad::replace(Seat seat, SimTime now) {
    if (now >= SimTime{}) {
        world_.seats[seat].index = vehicles_++;
        world_.seats[seat].is_present = true;
        arrivals_.push_back(seat);
    }
}

Motion GeneratedRoad::drive(SimTime now, Place start, Place direction, double speed_mps) {
    return {now, start, {direction.x * speed_mps, direction.y * speed_mps}, speed_mps, heading_of(direction)};
}

double GeneratedRoad::half_chord_m(double radius_m, double offset_m) {
    return std::sqrt(std::max(0.0, radius_m * radius_m - offset_m * offset_m));
}

}  // namespace obu
