#pragma once

#include "models/engines/vliegen/processor.h"
#include "obusim/engine.h"

namespace obu::vliegen {

struct Params {
    unsigned word_bits;
    /// What the host takes to move or compare one 32-bit word.
    Cycles host_word_cycles;
};

/// What the host keeps for a modulus m.
struct ModulusConstants {
    ModulusConstants(const PrimeField& field, unsigned word_bits);

    U256 m;
    /// -1/m modulo 2^64.
    U256 m_dash;
    U256 r_squared;
    U256 m_minus_2;
};

struct CurveConstants {
    CurveConstants(CurveId id, unsigned word_bits);

    const Curve& curve;
    ModulusConstants field;
    ModulusConstants order;
    /// (p + 1)/4: each of the primes is 3 modulo 4.
    U256 root_exponent;
};

/// The host's part of a job: it checks ranges, starts programs and moves their operands. It runs every
/// program even after a check has failed, so all jobs of a kind that are in range cost the same.
JobRun run_job(const Params& params, const CurveConstants& constants, const EcJob& job,
               Processor::Arithmetic arithmetic = Processor::Arithmetic::Computed);

/// The host's range checks, which are all that a job out of range costs.
JobCost range_check_cost(const Params& params, EcOp op);

/// The quantities of configs/published/vliegen.toml, counted as the paper counts them.
std::optional<double> measure(const Params& params, const CurveConstants& constants,
                              std::string_view quantity);

}  // namespace obu::vliegen
