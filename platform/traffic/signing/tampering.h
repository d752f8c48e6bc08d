#pragma once

#include "obusim/certificate.h"

// What an attacker can do to the post-quantum part of a message or a certificate. Both end with their
// signature.

namespace obu {

enum class Tampering {
    /// Makes that part wrong, and leaves a hybrid's ECDSA right.
    Forge,
    /// Leaves a hybrid's ECDSA alone in its place.
    Strip,
};

/// By how much the signature gets shorter. Throws InputError if the scheme lacks the part.
std::size_t bytes_saved_by(Tampering tampering, const Scheme& scheme);

/// `signature` is the one with which `bytes` end. Returns the scheme of the one in its place.
const Scheme& tamper(Tampering tampering, Bytes& bytes, const WireSignature& signature);

}  // namespace obu
