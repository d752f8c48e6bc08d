#include "models/lib/crypto/signature_math.h"

namespace obu {

bool operands_in_range(const EcJob& job) {
    const Curve& curve = curve_of(job.curve);
    const auto is_finite = [&curve](const Point& point) {
        return curve.is_field_element(point.x) && curve.is_field_element(point.y) && !point.is_infinity();
    };
    switch (job.op) {
        case EcOp::Sign:
            return curve.is_scalar(job.d) && curve.is_scalar(job.k);
        case EcOp::Sm2Sign:
            return curve.is_scalar(job.d) && curve.is_scalar(job.k) &&
                   job.d != curve.mod_n.negate(U256::of(1));
        case EcOp::Verify:
            return curve.is_scalar(job.r) && curve.is_scalar(job.s) && is_finite(job.p);
        case EcOp::Sm2Verify:
            return curve.is_scalar(job.r) && curve.is_scalar(job.s) && is_finite(job.p) &&
                   job.r != curve.mod_n.negate(job.s);
        case EcOp::Multiply:
            return curve.is_scalar(job.k) && is_finite(job.p);
        case EcOp::MultiplyAdd:
            return curve.is_scalar(job.k) && is_finite(job.p) && is_finite(job.q);
        case EcOp::Decompress:
            return curve.is_field_element(job.p.x);
    }
    return false;
}

bool points_on_curve(const EcJob& job) {
    if (job.op == EcOp::Sign || job.op == EcOp::Sm2Sign || job.op == EcOp::Decompress) {
        return true;
    }
    const Curve& curve = curve_of(job.curve);
    return is_on_curve(curve, job.p) && (job.op != EcOp::MultiplyAdd || is_on_curve(curve, job.q));
}

EcResult signature_from(const EcJob& job, const U256& x) {
    const PrimeField& n = curve_of(job.curve).mod_n;
    const U256 e = n.reduce(job.e);
    U256 r;
    U256 s;
    if (job.op == EcOp::Sm2Sign) {
        r = n.add(e, n.reduce(x));
        if (r == n.negate(job.k)) {
            return {};
        }
        s = n.mul(n.invert(n.add(job.d, U256::of(1))), n.sub(job.k, n.mul(r, job.d)));
    } else {
        r = n.reduce(x);
        s = n.mul(n.invert(job.k), n.add(e, n.mul(r, job.d)));
    }
    return r.is_zero() || s.is_zero() ? EcResult{} : EcResult{true, r, s};
}

VerificationScalars verification_scalars(const EcJob& job) {
    const PrimeField& n = curve_of(job.curve).mod_n;
    if (job.op == EcOp::Sm2Verify) {
        return {job.s, n.add(job.r, job.s)};
    }
    const U256 w = n.invert(job.s);
    return {n.mul(job.e, w), n.mul(job.r, w)};
}

EcResult verdict_from(const EcJob& job, const U256& x) {
    const PrimeField& n = curve_of(job.curve).mod_n;
    const U256 expected = job.op == EcOp::Sm2Verify ? n.add(n.reduce(job.e), n.reduce(x)) : n.reduce(x);
    return {expected == job.r};
}

}  // namespace obu
