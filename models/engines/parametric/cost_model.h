#pragma once

#include "models/engines/parametric/datapath.h"
#include "models/engines/support/cost_model.h"

namespace obu::parametric {

/// Counts how often a job runs each formula, and draws the sum of their times.
class CostModel {
public:
    CostModel(const Curve& curve, const CurveSetup& setup);

    Cycles estimate(const EcJob& job) const;
    /// Of a verification by combs.
    Cycles estimate(const EcJob& job, const Comb& comb, bool builds_table) const;

private:
    using Counts = std::array<unsigned, kFormulaCount>;

    Counts count_formulas(const EcJob& job, RandomStream& random) const;
    Cycles draw(const Counts& counts, RandomStream& random) const;

    const Curve& curve_;
    Design design_;
    std::array<Moments, kFormulaCount> durations_;
    Cycles decompression_;
};

}  // namespace obu::parametric
