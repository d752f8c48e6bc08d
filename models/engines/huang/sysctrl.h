#pragma once

#include "models/engines/huang/syscomp.h"
#include "obusim/engine.h"

namespace obu::huang {

/// The tables that a job has to build. Only the paper's measurements find a public key's table ready.
enum class TablesBuilt { None, AllButGenerator, All };

/// What the accelerator holds for one curve.
struct CurveContext {
    CurveContext(const Firmware& firmware, CurveId id);

    const Curve& curve;
    Parameters parameters;
    /// (p + 1)/4: each of the primes is 3 modulo 4.
    U256 root_exponent;
    Table generator_table;
};

/// The paper's Sysctrl: runs one job's protocol. `multiples` brings those of the job's point that are known,
/// from 2P on, and leaves with all of them.
JobRun run_job(const Firmware& firmware, const CurveContext& context, TablesBuilt tables, const EcJob& job,
               std::vector<Jacobian>* multiples = nullptr);

}  // namespace obu::huang
