#pragma once

#include "models/engines/choi/firmware.h"
#include "models/engines/support/cost_model.h"
#include "models/engines/support/double_and_add.h"
#include "obusim/engine.h"

namespace obu::choi {

/// The time to invert a random field element.
Moments sample_inversions(const Arithmetic& arithmetic);

/// Adds a job's doublings and additions to the shortest job of its kind, and draws the inversions' time.
class CostModel {
public:
    CostModel(const Curve& curve, Cycles host_word_cycles);

    JobCost estimate(const EcJob& job) const;

private:
    CurveLogic logic_;
    Cycles host_word_cycles_;
    Moments inversion_;
    std::array<FirmwareRun, kEcdsaOps.size()> shortest_;
    /// Each without its one inversion.
    Cycles doubling_;
    Cycles addition_;
};

}  // namespace obu::choi
