#pragma once

#include "models/engines/huang/sysctrl.h"
#include "models/engines/support/cost_model.h"

namespace obu::huang {

/// The iteration unit's cycles for uniform operands. They hardly depend on the modulus.
Moments sample_inversions(const CurveContext& context);

/// Prices a job by the programs that run_job() would start, each timed once on the processor.
class CostModel {
public:
    CostModel(const Firmware& firmware, const CurveContext& context, TablesBuilt tables,
              const Moments& inversion);

    /// With this many multiples of the job's point known, from 2P on.
    Cycles estimate(const EcJob& job, unsigned known = 0) const;

private:
    double cost(Routine routine) const { return routines_[static_cast<std::size_t>(routine)]; }
    double windows(const U256& u1, const U256& u2 = {}) const;

    const Curve& curve_;
    Moments inversion_;
    std::array<double, kRoutineNames.size()> routines_{};
    double table_ = 0;
    double generator_table_ = 0;
    double square_root_ = 0;
};

}  // namespace obu::huang
