#pragma once

#include "obusim/input.h"
#include "obusim/random.h"

namespace obu {

/// Times that come at random, at a steady mean rate.
class PoissonProcess {
public:
    PoissonProcess(double rate_hz, RandomStream random) : rate_hz_(rate_hz), random_(random) {
        time_ = rate_hz > 0 ? wait() : kNever;
    }

    SimTime next_time() const { return time_; }
    double rate_hz() const { return rate_hz_; }
    void advance() { time_ += wait(); }

private:
    SimTime wait() { return wait_of(random_.exponential(1 / rate_hz_)); }

    double rate_hz_;
    RandomStream random_;
    SimTime time_;
};

}  // namespace obu
