#include "models/engines/support/random_jobs.h"

namespace obu {
namespace {

Point public_key(CurveId curve, const U256& d, const EcBackend& backend) {
    EcJob job{EcOp::Multiply, curve};
    job.k = d;
    job.p = curve_of(curve).generator;
    return backend.compute(job).point;
}

}  // namespace

Point random_point(CurveId curve, RandomStream& random, const EcBackend& backend) {
    return public_key(curve, random_below(random, curve_of(curve).order), backend);
}

EcJob random_job(EcOp op, CurveId curve, RandomStream& random, const EcBackend& backend) {
    const U256& order = curve_of(curve).order;
    EcJob job{op, curve};
    switch (op) {
        case EcOp::Sign:
        case EcOp::Sm2Sign:
            job.e = random_below(random, order);
            job.d = random_below(random, order);
            job.k = random_below(random, order);
            break;
        case EcOp::Verify:
        case EcOp::Sm2Verify: {
            const EcJob signing = random_job(op == EcOp::Verify ? EcOp::Sign : EcOp::Sm2Sign, curve, random);
            const EcResult signature = backend.compute(signing);
            job.e = signing.e;
            job.r = signature.r;
            job.s = signature.s;
            job.p = public_key(curve, signing.d, backend);
            break;
        }
        case EcOp::MultiplyAdd:
            job.q = random_point(curve, random, backend);
            [[fallthrough]];
        case EcOp::Multiply:
            job.k = random_below(random, order);
            job.p = random_point(curve, random, backend);
            break;
        case EcOp::Decompress:
            job.p = {random_point(curve, random, backend).x, U256::of(random.below(2))};
            break;
    }
    return job;
}

U256 random_full_length_scalar(CurveId curve, RandomStream& random) {
    const U256& order = curve_of(curve).order;
    const unsigned order_bits = order.bit_length();
    const bool hardly_more = (order >> (order_bits - 8)).popcount() == 1;
    for (;;) {
        const U256 scalar = random_below(random, order);
        if (scalar.bit_length() == order_bits - (hardly_more ? 1 : 0)) {
            return scalar;
        }
    }
}

}  // namespace obu
