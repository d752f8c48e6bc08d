#pragma once

#include "models/engines/lattice/design.h"
#include "models/lib/crypto/lattice/falcon.h"
#include "models/lib/crypto/lattice/ml_dsa_parts.h"
#include "obusim/scheme.h"

// The steps of each job on the datapath. An operand of a wrong length fails at once, in no cycles. Any other
// job runs to its end, whether it passes or not.

namespace obu::lattice {

/// A job with all that the standards allow. Those of the OBU have no context and Falcon's padded encoding.
struct Task {
    /// `digest` is the message.
    Job job;
    Bytes context;
    falcon::Encoding encoding = falcon::Encoding::Padded;
};

struct TaskRun {
    JobResult result;
    Cycles cycles = 0;
    /// Of a signature: how many it took, and how long the last one was.
    unsigned attempts = 0;
    Cycles attempt_cycles = 0;
    /// What the job needs of the polynomial memory, and what it reads or writes there.
    std::uint64_t coefficients_held = 0;
    std::uint64_t coefficients_moved = 0;
};

/// Derives a key, signs or verifies.
TaskRun run_ml_dsa(const Design& design, const ml_dsa::Params& params, const Task& task);
/// Verifies.
TaskRun run_falcon(const Design& design, const Task& task);

}  // namespace obu::lattice
