#pragma once

#include <optional>
#include <string_view>

#include "models/lib/crypto/lattice/ring.h"
#include "models/lib/crypto/lattice/shake.h"

// Verification in Falcon-512, as submitted to NIST's third round.

namespace obu::lattice::falcon {

inline constexpr std::string_view kName = "falcon-512";
inline constexpr std::uint32_t kQ = 12'289;
inline constexpr std::size_t kN = 512;
inline constexpr std::uint8_t kKeyHeader = 0x09;
inline constexpr std::size_t kKeyBytes = 897;
inline constexpr std::size_t kSaltBytes = 40;
inline constexpr std::size_t kPaddedSignatureBytes = 666;
/// The most that the squares of s1 and s2 may add up to.
inline constexpr std::uint64_t kLargestSquaredNorm = 34'034'726;

/// A verifier takes one alone, or else anyone could make a second valid signature from a first.
enum class Encoding {
    Padded,        ///< compressed, then filled with zeros to 666 bytes
    Compressed,    ///< no longer than it needs to be
    ConstantTime,  ///< 12 bits a coefficient, in 809 bytes
};

const Ring& ring();

bool is_signature_length(std::size_t bytes, Encoding encoding);

/// h. Nothing if the key is malformed.
std::optional<Poly> unpack_key(ByteSpan key);
/// s2. Nothing if the signature is malformed.
std::optional<Poly> unpack_signature(ByteSpan signature, Encoding encoding);

/// For a signature that unpacks.
Shake point_stream(ByteSpan signature, ByteSpan message);
Poly hash_to_point(Shake& stream);
std::uint64_t squared_norm(const Poly& poly);

bool verify(ByteSpan key, ByteSpan message, ByteSpan signature, Encoding encoding);

}  // namespace obu::lattice::falcon
