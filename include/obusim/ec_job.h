#pragma once

#include <cstdint>
#include <optional>

#include "obusim/curve.h"
#include "obusim/scheme.h"

namespace obu {

enum class EcOp : std::uint8_t {
    Sign,         ///< (r, s) from e, d, k
    Verify,       ///< ok from e, p, r, s
    Multiply,     ///< k·p
    MultiplyAdd,  ///< k·p + q
    Decompress,   ///< the point with x = p.x whose compression bit is the low bit of p.y
    Sm2Sign,
    Sm2Verify,
};

/// Operands that the operation does not name are zero. d, k, r and s lie in [1, order), or the job fails.
struct EcJob {
    EcOp op = EcOp::Verify;
    CurveId curve = CurveId::P256;
    /// The digest as digest_to_number gives it.
    U256 e;
    U256 d;
    U256 k;
    U256 r;
    U256 s;
    Point p;
    Point q;

    friend bool operator==(const EcJob& a, const EcJob& b) {
        return a.op == b.op && a.curve == b.curve && a.e == b.e && a.d == b.d && a.k == b.k && a.r == b.r &&
               a.s == b.s && a.p == b.p && a.q == b.q;
    }
};

/// What a job does not yield is zero, and so is everything if it fails.
struct EcResult {
    /// False for a wrong signature, an operand out of range or off the curve, an unusable nonce, or a
    /// result at infinity.
    bool ok = false;
    U256 r;
    U256 s;
    Point point;

    friend bool operator==(const EcResult& a, const EcResult& b) {
        return a.ok == b.ok && a.r == b.r && a.s == b.s && a.point == b.point;
    }
};

const Scheme& ecdsa_on(CurveId curve);
/// Nothing unless the scheme is ECDSA on one of these curves.
std::optional<CurveId> curve_under(const Scheme& scheme);

// For a job of such a scheme.
EcJob in_numbers(const Job& job);
JobResult in_bytes(const Job& job, const EcResult& result);

/// Curve arithmetic with no notion of time. It leaves the jobs of other schemes to those. Safe on any thread.
class EcBackend : public Backend {
public:
    virtual EcResult compute(const EcJob& job) const = 0;
    JobResult run(const Job& job) const override;
};

/// Real arithmetic, by OpenSSL.
const EcBackend& openssl_backend();

/// A cheap stand-in under which keys, key reconstruction and key agreement still fit together, and a
/// forgery still fails. It stands in for ML-DSA and Falcon too, and gives no security.
const EcBackend& tag_backend();

}  // namespace obu
