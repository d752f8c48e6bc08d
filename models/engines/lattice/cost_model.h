#pragma once

#include "models/engines/lattice/programs.h"

namespace obu::lattice {

/// On the datapath. The job's scheme is one of lattice_schemes().
TaskRun run_task(const Design& design, const Task& task);

/// Prices the jobs of one scheme on one design, from one run of each on the datapath.
class CostModel {
public:
    CostModel(const Design& design, const Scheme& scheme, bool signs);

    /// A signature's attempts are drawn by its operands, which need not be well formed.
    Cycles price(const Job& job) const;

    const TaskRun& verification() const { return verification_; }
    /// Empty unless it signs with ML-DSA.
    const TaskRun& signature() const { return signature_; }

private:
    TaskRun verification_;
    TaskRun signature_;
    double pass_chance_ = 1;
};

}  // namespace obu::lattice
