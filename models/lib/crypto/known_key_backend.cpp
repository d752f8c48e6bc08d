#include "models/lib/crypto/known_key_backend.h"

#include "models/lib/crypto/signature_math.h"

namespace obu {

EcResult KnownKeyBackend::compute(const EcJob& job) const {
    if (job.op == EcOp::Verify && operands_in_range(job)) {
        if (const auto scalar = scalar_of(job.curve, job.p)) {
            return verify(job, *scalar);
        }
    }
    const EcResult result = inner_.compute(job);
    if (result.ok && (job.op == EcOp::Multiply || job.op == EcOp::MultiplyAdd)) {
        learn(job, result.point);
    }
    if (result.ok && job.op == EcOp::Sign) {
        const std::lock_guard lock(mutex_);
        place_of(job.k) = {job.curve, job.k, result.r};
    }
    return result;
}

std::optional<U256> KnownKeyBackend::r_of(CurveId curve, const U256& k) const {
    const std::lock_guard lock(mutex_);
    const Nonce& nonce = place_of(k);
    return !k.is_zero() && nonce.curve == curve && nonce.k == k ? std::optional(nonce.r) : std::nullopt;
}

std::optional<U256> KnownKeyBackend::scalar_of(CurveId curve, const Point& point) const {
    if (point == curve_of(curve).generator) {
        return U256::of(1);
    }
    const std::lock_guard lock(mutex_);
    const Key& key = place_of(point);
    return key.curve == curve && key.point == point ? std::optional(key.scalar) : std::nullopt;
}

void KnownKeyBackend::learn(const EcJob& job, const Point& result) const {
    const auto of_p = scalar_of(job.curve, job.p);
    const auto of_q = job.op == EcOp::MultiplyAdd ? scalar_of(job.curve, job.q) : U256{};
    if (of_p && of_q) {
        const PrimeField& n = curve_of(job.curve).mod_n;
        const Key key{job.curve, result, n.add(n.mul(job.k, *of_p), *of_q)};
        const std::lock_guard lock(mutex_);
        place_of(result) = key;
    }
}

EcResult KnownKeyBackend::verify(const EcJob& job, const U256& scalar) const {
    const Curve& curve = curve_of(job.curve);
    const auto [u1, u2] = verification_scalars(job);
    EcJob multiply{EcOp::Multiply, job.curve};
    multiply.k = curve.mod_n.add(u1, curve.mod_n.mul(u2, scalar));
    if (const auto r = r_of(job.curve, multiply.k)) {
        return {*r == job.r};
    }
    multiply.p = curve.generator;
    // A zero scalar fails, as a sum at infinity must.
    const EcResult sum = inner_.compute(multiply);
    return sum.ok ? verdict_from(job, sum.point.x) : EcResult{};
}

}  // namespace obu
