#pragma once

#include <algorithm>
#include <cstdint>
#include <systemc>

#include "obusim/time.h"

// The models count picoseconds at any resolution of the kernel. Where its tick is longer, what is due between
// two ticks happens at the later one.

namespace obu {

/// At least one of the two is 1.
struct Resolution {
    std::int64_t ps_per_tick;
    std::uint64_t ticks_per_ps;
};

/// Throws InputError if a tick is longer than 1 ns.
Resolution read_resolution();

/// SystemC lets no one change it once it has been read.
inline const Resolution& resolution() {
    static const Resolution fixed = read_resolution();
    return fixed;
}

/// Of a delay, rounded up.
inline SimTime to_sim_time(const sc_core::sc_time& delay) {
    const auto [ps_per_tick, ticks_per_ps] = resolution();
    const std::uint64_t ticks = delay.value();
    return SimTime(ticks_per_ps == 1 ? ticks * ps_per_tick : (ticks + ticks_per_ps - 1) / ticks_per_ps);
}

/// Rounded up. A delay to a moment within the last tick is negative, and becomes zero.
inline sc_core::sc_time to_sc_time(SimTime delay) {
    const auto [ps_per_tick, ticks_per_ps] = resolution();
    const std::uint64_t ps = std::max(delay, SimTime::zero()).count();
    return sc_core::sc_time::from_value(ps_per_tick == 1 ? ps * ticks_per_ps
                                                         : (ps + ps_per_tick - 1) / ps_per_tick);
}

inline SimTime now() {
    const auto [ps_per_tick, ticks_per_ps] = resolution();
    const std::uint64_t ticks = sc_core::sc_time_stamp().value();
    return SimTime(ticks_per_ps == 1 ? ticks * ps_per_tick : ticks / ticks_per_ps);
}

/// The first moment from `time` on at which the kernel can stand.
inline SimTime next_tick(SimTime time) {
    const std::int64_t tick = resolution().ps_per_tick;
    return tick == 1 ? time : SimTime((time.count() + tick - 1) / tick * tick);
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
    Cycles edge_from(SimTime moment) const {
        const std::int64_t earliest = next_tick(moment).count() - resolution().ps_per_tick + 1;
        const auto scaled = static_cast<__uint128_t>(std::max<std::int64_t>(earliest, 0)) << kFractionBits;
        return static_cast<Cycles>((scaled + period_ - 1) / period_);
    }

private:
    static constexpr unsigned kFractionBits = 24;
    std::uint64_t period_;
};

}  // namespace obu
