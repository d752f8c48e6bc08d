#include "models/engines/support/double_and_add.h"

#include "models/engines/support/random_jobs.h"

namespace obu {

std::array<EcJob, kEcdsaOps.size()> shortest_jobs(CurveId curve) {
    constexpr U256 kOne = U256::of(1);
    RandomStream random(0, "shortest jobs");
    const Point p = random_point(curve, random);
    const Point q = random_point(curve, random);
    std::array<EcJob, kEcdsaOps.size()> jobs;
    for (const EcOp op : kEcdsaOps) {
        jobs.at(static_cast<std::size_t>(op)) = {op, curve, kOne, kOne, kOne, kOne, kOne, p, q};
    }
    return jobs;
}

DoubleAndAddSteps double_and_add_steps(const EcJob& job, RandomStream& random) {
    DoubleAndAddSteps steps;
    const auto multiply_by = [&steps](const U256& k) {
        steps.doublings += k.bit_length() - 1;
        steps.additions += k.popcount() - 1;
    };
    if (job.op == EcOp::Verify) {
        const U256& order = curve_of(job.curve).order;
        multiply_by(random_below(random, order));
        multiply_by(random_below(random, order));
    } else if (job.op != EcOp::Decompress) {
        multiply_by(job.k);
    }
    return steps;
}

}  // namespace obu
