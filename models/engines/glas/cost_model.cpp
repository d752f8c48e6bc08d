#include "models/engines/glas/cost_model.h"

#include "models/engines/glas/divider.h"
#include "models/lib/crypto/signature_math.h"

namespace obu::glas {

Moments sample_divisions(const Curve& curve, Divider divider) {
    constexpr int kSamples = 1000;
    RandomStream random(0, "divisors");
    Moments cycles;
    for (int i = 0; i < kSamples; ++i) {
        const Quotient quotient = binary_divide(curve.mod_p, {}, random_below(random, curve.p));
        cycles.add(division_cycles(divider, curve.mod_p, quotient.passes));
    }
    return cycles;
}

CostModel::CostModel(const Curve& curve, Divider divider)
    : curve_(curve), division_(sample_divisions(curve, divider)) {
    const Cycles bits = curve.field_bits;
    const auto typical = static_cast<Cycles>(division_.mean());
    const Task addition{&point_addition(), typical};
    const Task doubling{&point_doubling(), typical};
    addition_ = duration(bits, {addition}) - typical;
    doubling_ = duration(bits, {doubling}) - typical;
    ladder_step_ = duration(bits, {addition, doubling}) - typical;
    signature_ = duration(curve.order_bits, {{&signature_equation(), typical}}) - typical;
    scalars_ = duration(curve.order_bits, {{&verification_equations(), typical}}) - typical;
    check_ = duration(bits, {{&curve_check(), 0}});

    // Every decompression takes the same time.
    Datapath datapath(curve, divider);
    EcJob job{EcOp::Decompress, curve.id};
    job.p = curve.generator;
    datapath.run(job);
    decompression_ = datapath.cycles();
}

Cycles CostModel::estimate(const EcJob& job) const {
    if (!operands_in_range(job)) {
        return kRefusalCycles;
    }
    if (job.op == EcOp::Decompress) {
        return decompression_;
    }
    RandomStream random = job_stream(job);
    Cycles cycles = 0;
    unsigned divisions = 0;
    const auto charge = [&](Cycles schedule, unsigned times) {
        cycles += schedule * times;
        divisions += times;
    };
    for (const Point* point : {&job.p, &job.q}) {
        cycles += point->is_infinity() || *point == curve_.generator ? 0 : check_;
    }
    if (job.op == EcOp::Verify) {
        // Finding the true scalars would take an inversion. They are as good as uniform.
        const U256 u1 = random_below(random, curve_.order);
        const U256 columns = u1 | random_below(random, curve_.order);
        charge(scalars_, 1);
        charge(doubling_, columns.bit_length() - 1);
        // The first addition is to infinity, and G + Q makes up for it.
        charge(addition_, columns.popcount());
    } else {
        charge(doubling_, 1);
        charge(ladder_step_, job.k.bit_length() - 1);
        charge(signature_, job.op == EcOp::Sign ? 1 : 0);
        charge(addition_, job.op == EcOp::MultiplyAdd ? 1 : 0);
    }
    return cycles + draw_cycles(random, divisions * division_.mean(), divisions * division_.variance());
}

}  // namespace obu::glas
