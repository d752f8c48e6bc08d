#pragma once

#include "obusim/ec_job.h"
#include "obusim/random.h"
#include "obusim/time.h"

namespace obu {

/// Random numbers that depend on the job alone, so that a cost model can draw and stay a pure function.
RandomStream job_stream(const EcJob& job);

/// A draw from a bell curve with this mean and variance, cut off at 3.46 standard deviations and at zero.
Cycles draw_cycles(RandomStream& random, double mean, double variance);

/// The mean and variance of a series.
class Moments {
public:
    void add(double value);

    double mean() const { return mean_; }
    double variance() const { return count_ > 1 ? squares_ / (count_ - 1) : 0; }

private:
    double count_ = 0;
    double mean_ = 0;
    double squares_ = 0;
};

}  // namespace obu
