#pragma once

#include "obusim/ec_job.h"

// The parts of ECDSA (FIPS 186-5) and SM2 (GB/T 32918.2) that need no point arithmetic.

namespace obu {

/// Each scalar and coordinate that the job names is in range, and no point is infinity. An engine refuses
/// any other job before it starts.
bool operands_in_range(const EcJob& job);

/// Each point that the job names is on the curve.
bool points_on_curve(const EcJob& job);

/// Finishes a Sign or Sm2Sign job, given the x of k·G.
EcResult signature_from(const EcJob& job, const U256& x);

/// A Verify or Sm2Verify job looks at u1·G + u2·p.
struct VerificationScalars {
    U256 u1;
    U256 u2;
};

/// The operands must be in range.
VerificationScalars verification_scalars(const EcJob& job);

/// Finishes a Verify or Sm2Verify job, given the x of u1·G + u2·p.
EcResult verdict_from(const EcJob& job, const U256& x);

/// Finishes a job that yields a point.
inline EcResult point_result(const Point& point) {
    return {!point.is_infinity(), {}, {}, point};
}

}  // namespace obu
