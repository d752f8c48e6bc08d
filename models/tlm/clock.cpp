#include "models/tlm/clock.h"

#include <cmath>

#include "obusim/errors.h"

namespace obu {

Clock::Clock(double mhz)
    : period_(static_cast<std::uint64_t>(std::llround(std::ldexp(1e6 / mhz, kFractionBits)))) {
    if (sc_core::sc_time(1, sc_core::SC_NS).value() != 1000) {
        throw InputError("the OBU models need SystemC's default time resolution of 1 ps");
    }
}

}  // namespace obu
