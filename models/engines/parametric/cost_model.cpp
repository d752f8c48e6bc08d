#include "models/engines/parametric/cost_model.h"

#include <algorithm>

#include "models/engines/glas/datapath.h"
#include "models/engines/glas/divider.h"
#include "models/engines/parametric/windows.h"
#include "models/lib/crypto/signature_math.h"

namespace obu::parametric {

CostModel::CostModel(const Curve& curve, const CurveSetup& setup) : curve_(curve), design_(setup.design) {
    constexpr int kSamples = 500;
    RandomStream random(0, "divisors");
    DivisionTimes divisions{};
    const auto next_division = [&] {
        divisions = {divisions[1],
                     glas::binary_divide(curve.mod_p, {}, random_below(random, curve.p)).passes};
    };
    next_division();
    for (int i = 0; i < kSamples; ++i) {
        next_division();
        for (std::size_t id = 0; id < kFormulaCount; ++id) {
            if (i == 0 || setup.schedules[id].divides()) {
                durations_[id].add(setup.schedules[id].duration(divisions));
            }
        }
    }

    // Every decompression takes the same time.
    Datapath datapath(setup);
    EcJob job{EcOp::Decompress, curve.id};
    job.p = curve.generator;
    datapath.run(job);
    decompression_ = datapath.cycles();
}

CostModel::Counts CostModel::count_formulas(const EcJob& job, RandomStream& random) const {
    Counts counts{};
    unsigned& doublings = counts[design_.is_projective ? JacobianDoubling : AffineDoubling];
    unsigned& additions = counts[design_.is_projective ? MixedAddition : AffineAddition];
    const bool verifies = job.op == EcOp::Verify;
    const bool has_own_point = job.op != EcOp::Sign && !(job.p == curve_.generator);
    // Finding a verification's true scalars would take an inversion. They are as good as uniform.
    const U256 u1 = verifies ? random_below(random, curve_.order) : U256{};
    const U256 u2 = verifies ? random_below(random, curve_.order) : job.k;

    if (design_.window_bits > 1) {
        unsigned windows = 0;
        for (const U256& scalar : {u1, u2}) {
            for_each_window(scalar, design_.window_bits, [&](unsigned position, unsigned /*digit*/) {
                doublings = std::max(doublings, position);
                ++windows;
            });
        }
        additions = windows - 1;
        counts[AffineDoubling] += has_own_point ? 1 : 0;
        counts[AffineAddition] += has_own_point ? design_.table_points() - 1 : 0;
    } else if (verifies) {
        const U256 columns = u1 | u2;
        doublings = columns.bit_length() - 1;
        additions = columns.popcount() - 1;
        ++counts[AffineAddition];
    } else {
        doublings = 1;
        counts[design_.is_projective ? JacobianLadderStep : AffineLadderStep] = u2.bit_length() - 1;
    }

    counts[CurveCheck] = has_own_point ? 1 : 0;
    if (job.op == EcOp::MultiplyAdd) {
        ++additions;
        counts[CurveCheck] += job.q == curve_.generator ? 0 : 1;
    }
    counts[ToAffine] = design_.is_projective ? 1 : 0;
    counts[SignatureEquation] = job.op == EcOp::Sign ? 1 : 0;
    counts[VerificationEquations] = verifies ? 1 : 0;
    return counts;
}

Cycles CostModel::estimate(const EcJob& job) const {
    if (!operands_in_range(job)) {
        return glas::kRefusalCycles;
    }
    if (job.op == EcOp::Decompress) {
        return decompression_;
    }
    RandomStream random = job_stream(job);
    return draw(count_formulas(job, random), random);
}

Cycles CostModel::estimate(const EcJob& job, const Comb& comb, bool builds_table) const {
    if (!operands_in_range(job)) {
        return glas::kRefusalCycles;
    }
    RandomStream random = job_stream(job);
    const unsigned bits = curve_.order_bits;
    Counts counts{};
    unsigned& doublings = counts[design_.is_projective ? JacobianDoubling : AffineDoubling];
    unsigned columns = 0;
    for (const U256& scalar : {random_below(random, curve_.order), random_below(random, curve_.order)}) {
        for (unsigned step = 0; step < comb.block_bits(bits); ++step) {
            for (unsigned block = 0; block < comb.blocks; ++block) {
                if (comb.column(scalar, bits, block, step) != 0) {
                    doublings = std::max(doublings, step);
                    ++columns;
                }
            }
        }
    }
    counts[design_.is_projective ? MixedAddition : AffineAddition] = columns - 1;
    unsigned conversions = 1;
    if (builds_table) {
        doublings +=
            std::min(comb.weight(bits, comb.teeth - 1, comb.blocks - 1), comb.weight(bits, comb.teeth, 0));
        conversions = comb.teeth * comb.blocks;
        counts[AffineAddition] += comb.points() - comb.teeth * comb.blocks;
    }
    counts[ToAffine] = design_.is_projective ? conversions : 0;
    counts[CurveCheck] = job.p == curve_.generator ? 0 : 1;
    counts[VerificationEquations] = 1;
    return draw(counts, random);
}

Cycles CostModel::draw(const Counts& counts, RandomStream& random) const {
    double mean = 0;
    double variance = 0;
    for (std::size_t id = 0; id < kFormulaCount; ++id) {
        mean += counts[id] * durations_[id].mean();
        variance += counts[id] * durations_[id].variance();
    }
    return draw_cycles(random, mean, variance);
}

}  // namespace obu::parametric
