#include "models/tlm/clock.h"

#include <cmath>

#include "obusim/errors.h"

namespace obu {
namespace {

/// At least one of the two is 1.
struct Resolution {
    std::int64_t ps_per_tick;
    std::uint64_t ticks_per_ps;
};

Resolution read_resolution() {
    const std::uint64_t ticks_per_ns = sc_core::sc_time(1, sc_core::SC_NS).value();
    if (ticks_per_ns == 0) {
        throw InputError("SystemC's time resolution is " + sc_core::sc_get_time_resolution().to_string() +
                         "; the OBU models need 1 ns or finer");
    }
    any_resolution::ticks_are_picoseconds = ticks_per_ns == 1000;
    return ticks_per_ns < 1000 ? Resolution{static_cast<std::int64_t>(1000 / ticks_per_ns), 1}
                               : Resolution{1, ticks_per_ns / 1000};
}

/// SystemC lets no one change it once it has been read.
const Resolution& resolution() {
    static const Resolution fixed = read_resolution();
    return fixed;
}

}  // namespace

namespace any_resolution {

std::int64_t ps_per_tick() {
    return resolution().ps_per_tick;
}

SimTime rounded_down(std::uint64_t ticks) {
    return SimTime(ticks * ps_per_tick() / resolution().ticks_per_ps);
}

SimTime rounded_up(std::uint64_t ticks) {
    return rounded_down(ticks + resolution().ticks_per_ps - 1);
}

std::uint64_t ticks_in(SimTime delay) {
    const std::uint64_t ps = delay.count();
    return (ps + ps_per_tick() - 1) / ps_per_tick() * resolution().ticks_per_ps;
}

SimTime next_tick(SimTime time) {
    const std::int64_t tick = ps_per_tick();
    return SimTime((time.count() + tick - 1) / tick * tick);
}

}  // namespace any_resolution

SimTime next_activity() {
    const std::uint64_t ticks = sc_core::sc_get_curr_simcontext()->time_stamp().value() +
                                sc_core::sc_time_to_pending_activity().value();
    if (any_resolution::ticks_are_picoseconds) {
        return SimTime(std::min<std::uint64_t>(ticks, SimTime::max().count()));
    }
    const auto [ps_per_tick, ticks_per_ps] = resolution();
    std::int64_t ps = 0;
    const bool is_out_of_reach = ticks_per_ps == 1 ? __builtin_mul_overflow(ticks, ps_per_tick, &ps)
                                                   : ticks > UINT64_MAX - ticks_per_ps;
    return is_out_of_reach ? SimTime::max() : any_resolution::rounded_up(ticks);
}

Clock::Clock(double mhz)
    : period_(static_cast<std::uint64_t>(std::llround(std::ldexp(1e6 / mhz, kFractionBits)))) {
    // A resolution that will not do is refused at elaboration.
    resolution();
}

Cycles Clock::edge_from(SimTime moment) const {
    const SimTime earliest = any_resolution::ticks_are_picoseconds
                                 ? moment
                                 : next_tick(moment) - SimTime(any_resolution::ps_per_tick() - 1);
    const std::uint64_t ps = std::max(earliest, SimTime::zero()).count();
    if (const std::uint64_t whole_ps = period_ >> kFractionBits; whole_ps << kFractionBits == period_) {
        return (ps + whole_ps - 1) / whole_ps;
    }
    return static_cast<Cycles>(((static_cast<__uint128_t>(ps) << kFractionBits) + period_ - 1) / period_);
}

}  // namespace obu
