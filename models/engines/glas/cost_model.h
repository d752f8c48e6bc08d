#pragma once

#include "models/engines/glas/datapath.h"
#include "models/engines/support/cost_model.h"

namespace obu::glas {

/// The time of a division by a random number.
Moments sample_divisions(const Curve& curve, Divider divider);

/// Counts how often a job runs each schedule, and draws the sum of the divisions' times.
class CostModel {
public:
    CostModel(const Curve& curve, Divider divider);

    Cycles estimate(const EcJob& job) const;

private:
    const Curve& curve_;
    Moments division_;
    /// Each less the one division on its critical path.
    Cycles addition_;
    Cycles doubling_;
    Cycles ladder_step_;
    Cycles signature_;
    Cycles scalars_;
    Cycles check_;
    Cycles decompression_;
};

}  // namespace obu::glas
