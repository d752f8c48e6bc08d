#include "models/engines/huang/cost_model.h"

#include <algorithm>
#include <cmath>

#include "models/lib/crypto/signature_math.h"

namespace obu::huang {
namespace {

unsigned nonzero_digits(U256 scalar) {
    for (std::uint64_t& limb : scalar.limbs) {
        limb |= limb >> 2;
        limb = (limb | limb >> 1) & 0x1111111111111111;
    }
    return scalar.popcount();
}

}  // namespace

Moments sample_inversions(const CurveContext& context) {
    constexpr int kSamples = 32;
    RandomStream random(0, "inversions");
    Moments cycles;
    for (int i = 0; i < kSamples; ++i) {
        cycles.add(invert(to_value(random_below(random, context.curve.p)), context.parameters.field).cycles);
    }
    return cycles;
}

CostModel::CostModel(const Firmware& firmware, const CurveContext& context, TablesBuilt tables,
                     const Moments& inversion)
    : curve_(context.curve), inversion_(inversion) {
    // A user's program that branches is timed over whole multiplications; otherwise one window tells all.
    const bool branches = program_of(firmware, Routine::PointAdd).has_branches ||
                          program_of(firmware, Routine::PointDoubleX4).has_branches;
    Syscomp unit(firmware, context.parameters);
    RandomStream random(0, "program timing");
    for (int i = 0; i < (branches ? 8 : 1); ++i) {
        unit.multiply(
            {{branches ? random_below(random, curve_.order) : U256::of(0x23), context.generator_table}});
    }
    // Zeros pass the protocol's checks.
    for (std::size_t i = kPointRoutines; i < routines_.size(); ++i) {
        unit.call(static_cast<Routine>(i), {{}, {}, {}, {}});
    }
    for (std::size_t i = 0; i < routines_.size(); ++i) {
        const Tally& tally = unit.tally(static_cast<Routine>(i));
        routines_[i] = static_cast<double>(tally.cycles) / std::max<std::uint64_t>(tally.calls, 1);
    }

    const Cycles before_table = unit.cycles();
    unit.build_table(curve_.generator);
    table_ = unit.cycles() - before_table;
    generator_table_ = tables == TablesBuilt::All ? table_ : 0;

    const unsigned ones = context.root_exponent.popcount();
    square_root_ = (context.root_exponent.bit_length() - ones) * cost(Routine::Square) +
                   (ones - 1) * cost(Routine::SquareMultiply);
}

double CostModel::windows(const U256& u1, const U256& u2) const {
    const unsigned after_first = (std::max(u1.bit_length(), u2.bit_length()) - 1) / kWindowBits;
    return after_first * cost(Routine::PointDoubleX4) +
           (nonzero_digits(u1) + nonzero_digits(u2) - 1) * cost(Routine::PointAdd);
}

Cycles CostModel::estimate(const EcJob& job, unsigned known) const {
    if (!operands_in_range(job)) {
        return kCallCycles;
    }
    RandomStream random = job_stream(job);
    const auto inversion = [&] {
        return static_cast<double>(draw_cycles(random, inversion_.mean(), inversion_.variance()));
    };
    const auto nonce_point = [&] {
        const double overlapped = std::max(generator_table_ + windows(job.k), inversion());
        return overlapped + inversion() + cost(Routine::AffineX);
    };
    const double key_table =
        known == 0 ? table_ : (std::tuple_size_v<Table> - 1 - known) * cost(Routine::PointAdd);
    const auto verdict = [&](const U256& u1, const U256& u2) {
        return cost(Routine::CheckPoint) + generator_table_ + key_table + windows(u1, u2) + inversion() +
               cost(Routine::AffineX) + cost(Routine::AddScalars);
    };

    double cycles = 0;
    switch (job.op) {
        case EcOp::Sign:
            cycles = nonce_point() + cost(Routine::EcdsaSign);
            break;
        case EcOp::Sm2Sign:
            cycles = nonce_point() + 2 * cost(Routine::AddScalars) + cost(Routine::Sm2Sign);
            break;
        case EcOp::Verify: {
            // The true scalars would take an inversion. They are uniform, and so are these.
            const U256 u1 = random_below(random, curve_.order);
            const U256 u2 = random_below(random, curve_.order);
            cycles = inversion() + cost(Routine::EcdsaScalars);
            cycles += verdict(u1, u2);
            break;
        }
        case EcOp::Sm2Verify:
            cycles = cost(Routine::AddScalars) + verdict(job.s, curve_.mod_n.add(job.r, job.s));
            break;
        case EcOp::MultiplyAdd:
            cycles = cost(Routine::CheckPoint) + cost(Routine::PointAdd);
            [[fallthrough]];
        case EcOp::Multiply:
            cycles += job.p == curve_.generator ? generator_table_ : cost(Routine::CheckPoint) + table_;
            cycles += windows(job.k) + inversion() + cost(Routine::AffineXy);
            break;
        case EcOp::Decompress:
            cycles = cost(Routine::CurveSide) + square_root_ + cost(Routine::CheckRoot);
            break;
    }
    return std::llround(cycles);
}

}  // namespace obu::huang
