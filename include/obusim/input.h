#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "obusim/key_spec.h"
#include "obusim/source.h"

namespace obu {

// In obusim/traffic.h.
struct Traffic;
struct TrafficParams;
struct TrafficRun;

inline constexpr SimTime kNever = SimTime::max();

/// A wait that can be added to any time of a run: the longest are cut to 46 days.
inline SimTime wait_of(double seconds) {
    constexpr double kLongestS = 4e6;
    return SimTime(std::llround(std::fmin(seconds, kLongestS) * 1e12));
}

/// East and north, in the units of a Plane.
struct Place {
    double x = 0;
    double y = 0;
};

/// A straight stretch at constant speed.
struct Motion {
    SimTime since{};
    Place start;
    /// In units of the plane a second.
    Place velocity;
    /// What the vehicle's instruments show.
    double speed_mps = 0;
    double heading_deg = 0;

    Place at(SimTime time) const {
        const double seconds = to_seconds(time - since);
        return {start.x + velocity.x * seconds, start.y + velocity.y * seconds};
    }
};

/// Clockwise from north, in [0, 360).
double heading_of(Place direction_m);

/// Gives places their meaning, near one of them.
class Plane {
public:
    /// Places are in metres. Such a map is put on the equator, where it is not distorted, round `origin`.
    static Plane in_metres(Place origin = {});
    /// Places are longitude and latitude.
    static Plane in_degrees(Place near);

    Place offset_m(Place from, Place to) const {
        return {(to.x - from.x) * metres_per_unit_.x, (to.y - from.y) * metres_per_unit_.y};
    }
    double distance_m(Place from, Place to) const {
        const Place offset = offset_m(from, to);
        const double east = offset.x * (1 - narrowing_ * ((from.y + to.y) / 2 - latitude_));
        return std::sqrt(east * east + offset.y * offset.y);
    }
    Place north_of(Place place, double metres) const {
        return {place.x, place.y + metres / metres_per_unit_.y};
    }
    GeoPosition position(Place place) const;

private:
    Plane(Place metres_per_unit, Place origin, double degrees_per_unit);

    Place metres_per_unit_;
    Place origin_;
    double degrees_per_unit_;
    /// The share by which meridians draw together for each degree north of `latitude_`.
    double narrowing_ = 0;
    double latitude_ = 0;
};

/// A place in World::seats, which passes from one vehicle to the next.
using Seat = std::uint32_t;

/// The OBU's vehicle and those that may be within its radio's horizon, until the next update.
struct World {
    struct Vehicle {
        VehicleIndex index = 0;
        bool is_present = false;
        Motion motion;
    };

    Plane plane = Plane::in_metres();
    Vehicle own;
    std::vector<Vehicle> seats;
    /// So far, warm-up aside; nothing if they are not counted.
    std::optional<SourceReport::Neighbours> neighbours;
};

/// Moves the vehicles, as a generated road or a trace says. What they send is up to the stations.
class Mobility {
public:
    virtual ~Mobility() = default;

    const World& world() const { return world_; }
    /// The first is at time zero. kNever if nothing will change again.
    virtual SimTime next_update() const = 0;
    /// Carries out that update, and adds the seats that a new vehicle took. False if the world ends with it.
    virtual bool update(std::vector<Seat>& arrivals) = 0;

    virtual std::string vehicle_name(VehicleIndex vehicle) const { return "v" + std::to_string(vehicle); }
    virtual std::optional<double> progress() const { return std::nullopt; }
    /// Adds what holds for the whole run.
    virtual void describe(SourceReport& /*report*/) const {}
    virtual void add_figures(PartFigures& /*figures*/) const {}

protected:
    World world_;
};

/// A config key of an input, a medium or a station, under its whole name. The part reads it with
/// TrafficParams::option(). Several parts may bring the same key.
struct PartKey {
    KeySpec spec;
    /// What else must be so for it to have an effect: the end of "... has no effect without", and its test.
    std::string need = {};
    std::function<bool(const TrafficParams&)> is_met = {};
    /// What is wrong with a value that is within the key's range; empty if nothing is.
    std::function<std::string(const KeyValue&)> objection = {};
};

/// What an input gives. It decides which of the other keys have an effect.
enum class InputKind {
    /// Vehicles, which beacon through the medium.
    Positions,
    /// Vehicles, and a rate at which they send at random instead.
    RandomArrivals,
    /// Frames as they were received, signed by strangers.
    Recording,
    /// Every message, the OBU's own too.
    Script,
};

/// One choice of traffic.source.
struct InputType {
    std::string name;
    InputKind kind = InputKind::Positions;
    /// It reads TrafficParams::file, and ends with it.
    bool reads_file = false;
    std::vector<PartKey> keys;
    /// Mostly one call of traffic_among() or traffic_from(). Throws InputError.
    std::function<Traffic(const TrafficParams&, const TrafficRun&)> create;
};

using InputRegistry = std::vector<InputType>;

/// The first is the default.
InputRegistry builtin_inputs();

/// Lets the stations send among these vehicles, through the medium.
Traffic traffic_among(std::unique_ptr<Mobility> vehicles, const TrafficParams& params, const TrafficRun& run);
/// Adds the OBU's keys and own messages to recorded frames.
Traffic traffic_from(std::unique_ptr<Source> frames, const TrafficParams& params, const TrafficRun& run);

}  // namespace obu
