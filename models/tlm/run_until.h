#pragma once

#include <systemc>

#include "models/tlm/clock.h"

namespace obu {

/// sc_start up to `end`, with an event there, so that a model that runs ahead as far as the kernel's next
/// event stops there too.
inline void run_until(SimTime end) {
    const sc_core::sc_time duration = to_sc_time(end - now());
    sc_core::sc_event fence;
    fence.notify(duration);
    sc_core::sc_start(duration);
}

}  // namespace obu
