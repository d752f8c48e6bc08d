#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <systemc>

#include "models/tlm/clock.h"

namespace obu::test {

constexpr SimTime kCycleAt50Mhz = std::chrono::nanoseconds(20);

inline void run_until(SimTime end) {
    sc_core::sc_start(to_sc_time(end - now()));
}

/// Runs `body` as a thread. One that waits for ever fails the test.
inline void simulate(const std::function<void()>& body) {
    bool has_finished = false;
    sc_core::sc_spawn([&] {
        body();
        has_finished = true;
    });
    sc_core::sc_start();
    EXPECT_TRUE(has_finished) << "the test's thread never finished";
}

}  // namespace obu::test
