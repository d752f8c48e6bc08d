#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "obusim/input.h"
#include "obusim/random.h"
#include "obusim/traffic.h"
#include "platform/traffic/mobility/turn_order.h"

namespace obu {

/// What the roads share. The OBU's vehicle drives east along y = 0 at a steady speed, and each other vehicle
/// drives one straight leg after another. The road is as dense up to the horizon as it is within the range.
class GeneratedRoad : public Mobility {
public:
    SimTime next_update() const override { return has_started_ ? agenda_.next_time() : SimTime{}; }
    bool update(std::vector<Seat>& arrivals) override;

protected:
    GeneratedRoad(const TrafficParams& params, SimTime warmup, std::uint64_t seed, double usual_speed_kmh);

    /// Begins the seat's first leg. A road that needs time to settle starts before time zero.
    virtual void start(Seat seat) = 0;
    /// Begins the leg after the one that has ended.
    virtual void follow(Seat seat, SimTime now) = 0;

    /// Call it once, from the constructor. Throws InputError if there are too many.
    void make_seats(double count);
    /// Replaces the seat's present leg. With an infinite duration it is the last.
    void begin(Seat seat, const Motion& motion, double duration_s);
    /// A new vehicle takes the seat.
    void replace(Seat seat, SimTime now);
    /// A vehicle comes within range for the first time.
    void count_neighbour(SimTime now) { world_.neighbours->distinct += is_measured(now) ? 1 : 0; }
    bool is_measured(SimTime now) const { return now > warmup_; }

    static Motion drive(SimTime now, Place start, Place direction, double speed_mps);
    double own_speed_mps() const { return world_.own.motion.speed_mps; }
    /// Half the length of a straight road within a circle, if it passes at this distance from the centre.
    static double half_chord_m(double radius_m, double offset_m);

    RandomStream random_;
    const double range_m_;
    const double horizon_m_;
    /// As traffic.neighbours asks.
    const std::size_t neighbours_;

private:
    void take_turn();

    SimTime warmup_;
    bool has_started_ = false;
    VehicleIndex vehicles_ = 0;
    TurnOrder agenda_;
    /// For each seat, how many legs it has begun.
    std::vector<std::uint32_t> legs_;
    std::vector<Seat> arrivals_;
};

}  // namespace obu
