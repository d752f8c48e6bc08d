#include "platform/traffic/stations/beacon_rules.h"

#include <algorithm>

namespace obu {
namespace {

// ETSI EN 302 637-2: the changes that trigger a CAM, T_GenCamMax and N_GenCam.
constexpr double kTriggerDistanceM = 4;
constexpr double kTriggerHeadingDeg = 4;
constexpr double kTriggerSpeedMps = 0.5;
constexpr SimTime kLongestCamInterval = std::chrono::seconds(1);
constexpr unsigned kCamRepeats = 3;

/// Covers the rounding of a period such as a third of a second.
constexpr SimTime kRounding = std::chrono::microseconds(1);

SimTime certificate_interval_of(const TrafficParams& params) {
    const double given_ms = params.certificate_interval_ms;
    return wait_of((given_ms >= 0 ? given_ms : usual_certificate_interval_ms(params.profile)) / 1000);
}

SimTime share_of(SimTime time, double share) {
    return SimTime(static_cast<std::int64_t>(static_cast<double>(time.count()) * share));
}

}  // namespace

BeaconRules::BeaconRules(const TrafficParams& params, double rate_hz, std::uint64_t seed,
                         std::string_view purpose)
    : follows_motion_(params.profile == Profile::Etsi),
      period_(rate_hz > 0 ? wait_of(1 / rate_hz) : kNever),
      // More than half a period would let a sender's beacons overtake each other.
      jitter_s_(std::min(params.jitter_ms / 1000, to_seconds(period_) / 2)),
      certificate_interval_(certificate_interval_of(params)),
      phases_(seed, purpose, 0),
      jitter_(seed, purpose, 1) {}

SimTime BeaconRules::start(BeaconState& state, SimTime now, const Motion& motion, SimTime least_interval) {
    state = {};
    if (period_ == kNever) {
        state.certificate_due = now + share_of(certificate_interval_, phases_.uniform());
        return kNever;
    }
    const SimTime interval = steady_interval(motion, least_interval);
    state.check = now + share_of(interval, phases_.uniform());
    state.last = motion;
    state.last.since = state.check - interval;
    state.last.start = motion.at(state.last.since);
    state.interval = interval;
    state.repeats = kCamRepeats - 1;

    // The first beacon is any one of its cycle.
    const auto cycle = static_cast<std::uint64_t>(certificate_cycle(interval));
    state.certificate_due = state.check + interval * static_cast<std::int64_t>(phases_.below(cycle));
    return jittered(state.check, now);
}

SimTime BeaconRules::steady_interval(const Motion& motion, SimTime least_interval) const {
    const SimTime first_check = std::max(period_, least_interval);
    const SimTime to_trigger = wait_of(kTriggerDistanceM / std::max(motion.speed_mps, 1e-3));
    if (!follows_motion_ || first_check > std::min(to_trigger, kLongestCamInterval)) {
        return first_check;
    }
    return first_check + period_ * std::min((to_trigger - first_check) / period_ + 1,
                                            (kLongestCamInterval + kRounding - first_check) / period_);
}

std::int64_t BeaconRules::certificate_cycle(SimTime interval) const {
    return std::max<std::int64_t>(1, (certificate_interval_ - kRounding) / interval + 1);
}

bool BeaconRules::check(BeaconState& state, const Motion& motion, const Plane& plane) const {
    if (!follows_motion_) {
        return true;
    }
    const SimTime elapsed = state.check - state.last.since;
    const Place place = motion.at(state.check);
    if (plane.distance_m(state.last.start, place) > kTriggerDistanceM ||
        std::abs(motion.speed_mps - state.last.speed_mps) > kTriggerSpeedMps ||
        std::abs(std::remainder(motion.heading_deg - state.last.heading_deg, 360)) > kTriggerHeadingDeg) {
        state.interval = std::min(elapsed, kLongestCamInterval);
        state.repeats = 0;
    } else if (elapsed + period_ <= state.interval + kRounding) {
        return false;
    } else if (++state.repeats >= kCamRepeats) {
        state.interval = kLongestCamInterval;
    }
    state.last = motion;
    state.last.since = state.check;
    state.last.start = place;
    return true;
}

SimTime BeaconRules::advance(BeaconState& state, SimTime now, bool has_sent, SimTime least_interval) {
    state.check += has_sent ? std::max(period_, least_interval) : period_;
    return jittered(state.check, now);
}

bool BeaconRules::take_certificate(BeaconState& state) const {
    if (certificate_interval_ > SimTime{} && state.check + kRounding < state.certificate_due) {
        return false;
    }
    state.certificate_due = state.check + certificate_interval_;
    return true;
}

SimTime BeaconRules::jittered(SimTime time, SimTime now) {
    const SimTime moved =
        time + SimTime(static_cast<std::int64_t>(jitter_.uniform(-1, 1) * jitter_s_ * 1e12));
    // A first beacon that would lie before the sender's arrival is mirrored, so that none is lost.
    return now + std::chrono::abs(moved - now);
}

PseudonymSchedule::PseudonymSchedule(const TrafficParams& params, std::uint64_t seed)
    : period_(wait_of(params.pseudonym_change_s)), together_(params.change_together), seed_(seed) {}

SimTime PseudonymSchedule::first_change(std::optional<VehicleIndex> vehicle) const {
    if (period_ == SimTime{}) {
        return kNever;
    }
    RandomStream phase(seed_, "pseudonym phase", vehicle ? std::uint64_t{*vehicle} + 1 : 0);
    return together_ ? period_ : share_of(period_, phase.uniform());
}

PseudonymSchedule::Term PseudonymSchedule::term(VehicleIndex vehicle, SimTime now) const {
    const SimTime first = first_change(vehicle);
    const std::int64_t changes = now < first ? 0 : (now - first) / period_ + 1;
    return {static_cast<std::uint64_t>(changes), first + changes * period_};
}

}  // namespace obu
