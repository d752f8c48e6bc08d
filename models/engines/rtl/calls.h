#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/engines/rtl/bench/driver.h"
#include "obusim/ec_job.h"

// How an engine's jobs are split between a core and its host, and what the core must answer.

namespace obu::rtl {

/// One use of the core.
struct Call {
    Routine routine;
    /// What OpenSSL is asked in its place. For DoubleMul that is u2·Q + q, with u2 as k.
    EcJob job;
    U256 u1;

    Operands operands() const;
};

struct Plan {
    /// For a verification from two products, u1·G comes first.
    std::vector<Routine> routines;
    Cycles host_cycles = 0;
    /// Otherwise the host refuses a point off the curve, and the core never sees it.
    bool core_checks_points = false;
};

/// `is_of_generator` matters to a multiplication alone.
Plan plan_for(const Description& description, CurveId curve, EcOp op, bool is_of_generator);
/// The job's operands must be in range.
std::vector<Call> calls_for(const Plan& plan, const EcJob& job);
/// One that succeeds.
Call random_call(Routine routine, CurveId curve, RandomStream& random);

struct Judgement {
    /// As the core gave it, where it gives that part.
    EcResult result;
    /// Empty for a right answer; else a line for each difference.
    std::vector<std::string> differences;
};

Judgement judge(const Description& description, const Call& call, const Readings& readings);

}  // namespace obu::rtl
