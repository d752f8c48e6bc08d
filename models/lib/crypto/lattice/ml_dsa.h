#pragma once

#include "models/lib/crypto/lattice/ml_dsa_parts.h"

// Pure ML-DSA of FIPS 204: the right answers. Its time depends on the secrets, so it is unfit for real keys.

namespace obu::lattice::ml_dsa {

/// All that a seed expands to.
class SigningKey {
public:
    SigningKey(const Params& params, ByteSpan seed);

    const Bytes& public_key() const { return public_key_; }
    /// `random` is rnd: all zero for the deterministic variant. `context` has at most kMaxContextBytes.
    Bytes sign(ByteSpan message, ByteSpan context, ByteSpan random) const;

private:
    std::optional<Bytes> attempt(ByteSpan mu, ByteSpan mask_seed, unsigned kappa) const;

    const Params& params_;
    Bytes public_key_;
    Bytes k_;
    // All transformed.
    std::vector<Poly> matrix_;
    std::vector<Poly> s1_;
    std::vector<Poly> s2_;
    std::vector<Poly> t0_;
};

/// False too for a key, context or signature of a length that it cannot have.
bool verify(const Params& params, ByteSpan key, ByteSpan message, ByteSpan context, ByteSpan signature);

}  // namespace obu::lattice::ml_dsa
