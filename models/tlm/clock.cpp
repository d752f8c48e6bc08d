#include "models/tlm/clock.h"

#include <cmath>

#include "obusim/errors.h"

namespace obu {

Resolution read_resolution() {
    const std::uint64_t ticks_per_ns = sc_core::sc_time(1, sc_core::SC_NS).value();
    if (ticks_per_ns == 0) {
        throw InputError("SystemC's time resolution is " + sc_core::sc_get_time_resolution().to_string() +
                         "; the OBU models need 1 ns or finer");
    }
    return ticks_per_ns < 1000 ? Resolution{static_cast<std::int64_t>(1000 / ticks_per_ns), 1}
                               : Resolution{1, ticks_per_ns / 1000};
}

SimTime next_activity() {
    const auto time = sc_core::sc_time_stamp() + sc_core::sc_time_to_pending_activity();
    const auto [ps_per_tick, ticks_per_ps] = resolution();
    std::int64_t ps = 0;
    const bool is_out_of_reach = ticks_per_ps == 1 ? __builtin_mul_overflow(time.value(), ps_per_tick, &ps)
                                                   : time.value() > UINT64_MAX - ticks_per_ps;
    return is_out_of_reach ? SimTime::max() : to_sim_time(time);
}

Clock::Clock(double mhz)
    : period_(static_cast<std::uint64_t>(std::llround(std::ldexp(1e6 / mhz, kFractionBits)))) {
    // A resolution that will not do is refused at elaboration.
    resolution();
}

}  // namespace obu
