#include "models/engines/support/cost_model.h"

#include <algorithm>
#include <cmath>

namespace obu {

RandomStream job_stream(const EcJob& job) {
    const U256 operands = job.e ^ job.p.x ^ job.q.x;
    return {fingerprint({operands, job.k ^ job.s}), "", static_cast<std::uint64_t>(job.op)};
}

Cycles draw_cycles(RandomStream& random, double mean, double variance) {
    // The sum of four uniform numbers needs no maths library, whose last digits differ between systems.
    double sum = -2;
    for (int i = 0; i < 4; ++i) {
        sum += random.uniform();
    }
    return std::llround(std::max(0.0, mean + sum * std::sqrt(3 * variance)));
}

void Moments::add(double value) {
    const double from_old_mean = value - mean_;
    count_ += 1;
    mean_ += from_old_mean / count_;
    squares_ += from_old_mean * (value - mean_);
}

}  // namespace obu
