#pragma once

#include <cstdint>
#include <string_view>

#include "obusim/input.h"
#include "obusim/random.h"
#include "obusim/traffic.h"

namespace obu {

/// What one sender remembers of its beacons. Its times are those before jitter.
struct BeaconState {
    /// Of the check that comes next.
    SimTime check{};
    SimTime certificate_due{};
    /// What the last CAM said, when, and the interval that its successors keep.
    Motion last;
    SimTime interval{};
    unsigned repeats = 0;
};

/// When a sender beacons, and when it attaches its certificate. It checks `rate_hz` times a second, and sends
/// each time unless the profile says otherwise.
class BeaconRules {
public:
    /// `purpose` names its random streams.
    BeaconRules(const TrafficParams& params, double rate_hz, std::uint64_t seed, std::string_view purpose);

    /// Puts a sender at a random point of the cycles that it has long been in. Returns the time of its first
    /// check, or kNever. `least_interval` comes from congestion control.
    SimTime start(BeaconState& state, SimTime now, const Motion& motion, SimTime least_interval);
    /// Between the beacons of a sender that has long moved like this; kNever if it sends none.
    SimTime steady_interval(const Motion& motion, SimTime least_interval) const;
    SimTime certificate_interval() const { return certificate_interval_; }
    /// One in so many beacons, sent at this interval, carries the certificate.
    std::int64_t certificate_cycle(SimTime interval) const;
    /// Whether the check that is due sends a beacon.
    bool check(BeaconState& state, const Motion& motion, const Plane& plane) const;
    /// The time of the next check.
    SimTime advance(BeaconState& state, SimTime now, bool has_sent, SimTime least_interval);
    /// Whether the beacon of the present check carries the certificate.
    bool take_certificate(BeaconState& state) const;

private:
    SimTime jittered(SimTime time, SimTime now);

    bool follows_motion_;
    SimTime period_;
    double jitter_s_;
    SimTime certificate_interval_;
    RandomStream phases_;
    RandomStream jitter_;
};

/// Pseudonyms last equally long, and each vehicle changes at a phase of its own.
class PseudonymSchedule {
public:
    PseudonymSchedule(const TrafficParams& params, std::uint64_t seed);

    /// Of a neighbour, or else of the OBU's vehicle. kNever if there is none.
    SimTime first_change(std::optional<VehicleIndex> vehicle) const;
    SimTime period() const { return period_; }

    struct Term {
        std::uint64_t changes;
        SimTime end;
    };
    /// Of the pseudonym that a neighbour holds at this time.
    Term term(VehicleIndex vehicle, SimTime now) const;

private:
    SimTime period_;
    bool together_;
    std::uint64_t seed_;
};

}  // namespace obu
