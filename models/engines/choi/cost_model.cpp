#include "models/engines/choi/cost_model.h"

#include "models/lib/crypto/signature_math.h"

namespace obu::choi {
namespace {

Cycles without_inversions(const Activity& activity) {
    return activity.cycles - activity.inversion_cycles;
}

Cycles multiplication_without_inversions(const CurveLogic& logic, std::uint64_t k) {
    EccModule module(logic);
    module[X1] = logic.curve.generator.x;
    module[Y1] = logic.curve.generator.y;
    module[K] = U256::of(k);
    module.multiply_point();
    return without_inversions(module.activity());
}

}  // namespace

Moments sample_inversions(const Arithmetic& arithmetic) {
    constexpr int kSamples = 500;
    RandomStream random(0, "inversions");
    Moments cycles;
    for (int i = 0; i < kSamples; ++i) {
        cycles.add(arithmetic.invert(random_below(random, arithmetic.field().modulus())).cycles);
    }
    return cycles;
}

CostModel::CostModel(const Curve& curve, Cycles host_word_cycles)
    : logic_(curve),
      host_word_cycles_(host_word_cycles),
      inversion_(sample_inversions(logic_.mod_p)),
      doubling_(multiplication_without_inversions(logic_, 2) - multiplication_without_inversions(logic_, 1)),
      addition_(multiplication_without_inversions(logic_, 3) - multiplication_without_inversions(logic_, 2)) {
    for (const EcJob& job : shortest_jobs(curve.id)) {
        shortest_[static_cast<std::size_t>(job.op)] = run_firmware(logic_, job);
    }
}

JobCost CostModel::estimate(const EcJob& job) const {
    if (!operands_in_range(job)) {
        return {0, range_check_words(logic_, job.op) * host_word_cycles_};
    }
    const FirmwareRun& shortest = shortest_.at(static_cast<std::size_t>(job.op));
    RandomStream random = job_stream(job);
    const auto [doublings, additions] = double_and_add_steps(job, random);
    const unsigned inversions = shortest.module.inversions + doublings + additions;
    return {without_inversions(shortest.module) + doublings * doubling_ + additions * addition_ +
                draw_cycles(random, inversions * inversion_.mean(), inversions * inversion_.variance()),
            shortest.host_words * host_word_cycles_};
}

}  // namespace obu::choi
