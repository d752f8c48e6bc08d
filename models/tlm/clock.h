#pragma once

#include <cstdint>
#include <systemc>

#include "obusim/time.h"

namespace obu {

// The models keep SystemC's default resolution of one picosecond; Clock checks it.
inline SimTime to_sim_time(const sc_core::sc_time& time) {
    return SimTime(static_cast<std::int64_t>(time.value()));
}

inline sc_core::sc_time to_sc_time(SimTime time) {
    return sc_core::sc_time::from_value(static_cast<sc_core::sc_time::value_type>(time.count()));
}

inline SimTime now() {
    return to_sim_time(sc_core::sc_time_stamp());
}

/// Turns cycles into time. Nothing ticks, and a period that is no whole picosecond adds up no error.
class Clock {
public:
    explicit Clock(double mhz);

    SimTime time(Cycles cycles) const {
        return SimTime(
            static_cast<std::int64_t>((static_cast<__uint128_t>(cycles) * period_) >> kFractionBits));
    }

    /// The first edge, counted from time zero, that is not before `moment`.
    Cycles edge_from(SimTime moment) const {
        const auto scaled = static_cast<__uint128_t>(moment.count()) << kFractionBits;
        return static_cast<Cycles>((scaled + period_ - 1) / period_);
    }

private:
    static constexpr unsigned kFractionBits = 24;
    std::uint64_t period_;
};

}  // namespace obu
