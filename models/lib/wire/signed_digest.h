#pragma once

#include "obusim/certificate.h"

// What IEEE 1609.2 signs, and the jobs that check it. The OBU's hash unit takes the same steps one by one.

namespace obu {

/// H(H(to_be_signed) ‖ signer_hash), under the hash of the signer's scheme. The signer of a certificate is
/// its issuer; if it is self-signed, `signer_hash` is the hash of no bytes.
inline Digest signed_digest(const Scheme& scheme, ByteSpan to_be_signed, const Digest& signer_hash) {
    const HashFunction& hash = scheme.facts().hash;
    return hash(hash(to_be_signed), signer_hash);
}

inline Job verify_job(const Digest& digest, const WireSignature& signature, const Blob& key) {
    return {signature.scheme, Operation::Verify, digest, signature.value, key};
}

inline Job unpack_job(const WireKey& key) {
    return {key.scheme, Operation::UnpackKey, {}, {}, key.value};
}

/// For an implicit certificate, from its signed_digest() and its reconstruction value.
inline Job reconstruction_job(const Scheme& scheme, const Digest& digest, const Blob& value,
                              const Blob& issuer_key) {
    return {&scheme, Operation::ReconstructKey, digest, {}, value, issuer_key};
}

inline Job agreement_job(const Scheme& scheme, const Blob& private_key, const Blob& key) {
    return {&scheme, Operation::AgreeKey, {}, {}, key, {}, private_key};
}

/// As a receiver finds it on the air.
inline WireKey as_sent(const Scheme& scheme, const Blob& key) {
    Bytes encoded;
    scheme.encode_key(key, encoded);
    const Decoded decoded = scheme.decode_key(encoded).value();
    return {&scheme, decoded.value, decoded.is_packed};
}

/// Nothing if a packed key is no key.
inline std::optional<Blob> whole_key(const Backend& backend, const WireKey& key) {
    if (!key.is_packed) {
        return key.value;
    }
    const JobResult result = backend.run(unpack_job(key));
    return result.ok ? std::optional(result.output) : std::nullopt;
}

}  // namespace obu
