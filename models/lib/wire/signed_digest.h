#pragma once

#include "obusim/certificate.h"
#include "obusim/ec_job.h"

// What IEEE 1609.2 signs, for software. The OBU's hardware takes the same steps one by one.

namespace obu {

/// H(H(to_be_signed) ‖ signer_hash). The signer of a certificate is its issuer; if it is self-signed,
/// `signer_hash` is the hash of no bytes.
inline Digest signed_digest(HashAlgorithm algorithm, ByteSpan to_be_signed, const Digest& signer_hash) {
    const Digest inner = sha2(algorithm, to_be_signed);
    const std::size_t bytes = digest_bytes(algorithm);
    return sha2(algorithm, {inner.data(), bytes}, {signer_hash.data(), bytes});
}

/// The e of an EcJob, under the hash that goes with the curve.
inline U256 signed_number(CurveId curve, ByteSpan to_be_signed, const Digest& signer_hash) {
    const HashAlgorithm algorithm = hash_for(curve);
    const Digest digest = signed_digest(algorithm, to_be_signed, signer_hash);
    return digest_to_number(curve_of(curve), {digest.data(), digest_bytes(algorithm)});
}

inline EcJob verify_job(const U256& e, const WireSignature& signature, const Point& key) {
    return {EcOp::Verify, signature.curve, e, {}, {}, signature.r, signature.s, key, {}};
}

inline EcJob multiply_job(CurveId curve, const U256& k, const Point& point) {
    return {EcOp::Multiply, curve, {}, {}, k, {}, {}, point, {}};
}

inline EcJob decompress_job(const WirePoint& point) {
    return {EcOp::Decompress, point.curve, {}, {}, {}, {}, {}, point.point, {}};
}

/// An implicit certificate's key: e·P + Q_issuer, where e is the certificate's signed_number().
inline EcJob reconstruction_job(CurveId curve, const U256& e, const Point& value, const Point& issuer_key) {
    return {EcOp::MultiplyAdd, curve, {}, {}, curve_of(curve).mod_n.reduce(e), {}, {}, value, issuer_key};
}

/// Nothing if a compressed point is not on its curve.
inline std::optional<Point> whole_point(const EcBackend& backend, const WirePoint& point) {
    if (!point.compressed) {
        return point.point;
    }
    const EcResult result = backend.compute(decompress_job(point));
    return result.ok ? std::optional(result.point) : std::nullopt;
}

}  // namespace obu
