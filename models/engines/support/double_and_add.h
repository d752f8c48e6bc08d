#pragma once

#include <array>

#include "obusim/ec_job.h"
#include "obusim/random.h"

// For the cost models of engines that multiply by left-to-right double-and-add, twice to verify. A job costs
// what the shortest of its kind does, plus the steps that its scalars call for.

namespace obu {

inline constexpr std::array kEcdsaOps{EcOp::Sign, EcOp::Verify, EcOp::Multiply, EcOp::MultiplyAdd,
                                      EcOp::Decompress};

/// A job for each of kEcdsaOps, at the index of its EcOp. It multiplies by 1 alone, and meets no special
/// point.
std::array<EcJob, kEcdsaOps.size()> shortest_jobs(CurveId curve);

struct DoubleAndAddSteps {
    unsigned doublings = 0;
    unsigned additions = 0;
};

/// The operands must be in range. A verification's scalars are drawn from `random`: finding the true ones
/// would take an inversion, and they are as good as uniform.
DoubleAndAddSteps double_and_add_steps(const EcJob& job, RandomStream& random);

}  // namespace obu
