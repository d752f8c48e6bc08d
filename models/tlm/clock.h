#pragma once

#include <algorithm>
#include <cstdint>
#include <systemc>

#include "obusim/time.h"

// The models count picoseconds at any resolution of the kernel. Where its tick is longer, what is due between
// two ticks happens at the later one.

namespace obu {

/// The conversions at any resolution. The first call fixes it, and throws InputError if a tick is longer than
/// 1 ns.
namespace any_resolution {
/// Known to be so, which it nearly always is. The functions below then need none of these.
inline bool ticks_are_picoseconds = false;

std::int64_t ps_per_tick();
SimTime rounded_down(std::uint64_t ticks);
SimTime rounded_up(std::uint64_t ticks);
std::uint64_t ticks_in(SimTime delay);
SimTime next_tick(SimTime time);
}  // namespace any_resolution

/// Of a delay, rounded up.
inline SimTime to_sim_time(const sc_core::sc_time& delay) {
    using namespace any_resolution;
    return ticks_are_picoseconds ? SimTime(delay.value()) : rounded_up(delay.value());
}

/// Rounded up. A delay to a moment within the last tick is negative, and becomes zero.
inline sc_core::sc_time to_sc_time(SimTime delay) {
    using namespace any_resolution;
    delay = std::max(delay, SimTime::zero());
    return sc_core::sc_time::from_value(ticks_are_picoseconds ? delay.count() : ticks_in(delay));
}

inline SimTime now() {
    using namespace any_resolution;
    // What sc_time_stamp() gives, without a call into the library.
    const std::uint64_t ticks = sc_core::sc_get_curr_simcontext()->time_stamp().value();
    return ticks_are_picoseconds ? SimTime(ticks) : rounded_down(ticks);
}

/// The first moment from `time` on at which the kernel can stand.
inline SimTime next_tick(SimTime time) {
    return any_resolution::ticks_are_picoseconds ? time : any_resolution::next_tick(time);
}

/// The later of the two, but `exact` if `seen` is only its tick. So work that follows on other work gathers
/// no rounding error.
inline SimTime later_of(SimTime exact, SimTime seen) {
    return seen <= next_tick(exact) ? exact : seen;
}

/// When the kernel next runs a process; SimTime::max() if it never will.
SimTime next_activity();

/// Turns cycles into time. Nothing ticks, and a period that is no whole picosecond adds up no error.
class Clock {
public:
    explicit Clock(double mhz);

    SimTime time(Cycles cycles) const {
        return SimTime(
            static_cast<std::int64_t>((static_cast<__uint128_t>(cycles) * period_) >> kFractionBits));
    }

    /// The kernel's time at this edge, counted from time zero.
    SimTime time_of_edge(Cycles edge) const { return next_tick(time(edge)); }

    /// The first edge for which that is not before `moment`.
    Cycles edge_from(SimTime moment) const;

private:
    static constexpr unsigned kFractionBits = 24;
    std::uint64_t period_;
};

}  // namespace obu
