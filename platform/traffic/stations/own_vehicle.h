#pragma once

#include <memory>
#include <optional>

#include "obusim/input.h"
#include "platform/traffic/signing/message_format.h"
#include "platform/traffic/stations/beacon_rules.h"

namespace obu {

/// What a vehicle says of itself at `now`, but for its address and sequence number.
SenderState station_of(const Motion& motion, const Plane& plane, SimTime now, Time64 epoch);

/// All that a station says of itself in this message.
SenderState station_of(const Broadcast& message, const Plane& plane, SimTime now);

/// Asks the OBU for beacons and for changes of pseudonym, by the same rules as its neighbours.
class OwnVehicle {
public:
    OwnVehicle(const TrafficParams& params, std::uint64_t seed, Time64 epoch);

    void start(const Motion& motion, SimTime least_interval);
    SimTime next_time() const { return std::min(next_check_, next_change_); }
    /// Does what is due at next_time(), which may be nothing that the OBU sees.
    std::optional<Stimulus> step(const World& world, SimTime least_interval);
    /// The OBU has attached its certificate to the last beacon, asked to or not.
    void restart_certificate_timer();
    const BeaconRules& rules() const { return rules_; }

private:
    MessageFormat format_;
    BeaconRules rules_;
    PseudonymSchedule schedule_;
    std::uint64_t seed_;
    Time64 epoch_;
    BeaconState state_;
    Trail trail_;
    /// Of the last beacon, before jitter.
    SimTime last_beacon_{};
    SimTime next_check_ = kNever;
    SimTime next_change_ = kNever;
    std::uint64_t pseudonym_ = 0;
    std::uint16_t sequence_ = 0;
};

/// Adds the requests of a standing vehicle to a source that has none, until `duration` or, if that is zero,
/// until the source ends.
std::unique_ptr<Source> with_own_vehicle(std::unique_ptr<Source> source, const TrafficParams& params,
                                         SimTime duration, std::uint64_t seed);

}  // namespace obu
