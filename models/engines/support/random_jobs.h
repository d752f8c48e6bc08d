#pragma once

#include "obusim/ec_job.h"
#include "obusim/random.h"

namespace obu {

/// A multiple of the generator.
Point random_point(CurveId curve, RandomStream& random, const EcBackend& backend = openssl_backend());

/// A job with uniform operands that succeeds under `backend`.
EcJob random_job(EcOp op, CurveId curve, RandomStream& random, const EcBackend& backend = openssl_backend());

/// Uniform among the scalars that have as many bits as the order; on a curve whose order is hardly more than
/// a power of two, one bit less.
U256 random_full_length_scalar(CurveId curve, RandomStream& random);

}  // namespace obu
