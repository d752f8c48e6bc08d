#pragma once

#include <optional>

#include "models/lib/crypto/aes_ccm.h"
#include "models/lib/crypto/drbg.h"

// ECIES as IEEE 1609.2 uses it to carry an AES key, from the shared secret's x on: KDF2 with SHA-256 gives
// a mask for the key and a key for its HMAC.

namespace obu {

inline constexpr std::size_t kEciesTagBytes = 16;

struct WrappedKey {
    AesKey key{};
    std::array<std::uint8_t, kEciesTagBytes> tag{};
};

WrappedKey ecies_wrap(ByteSpan shared_x, ByteSpan recipient_info, const AesKey& key);

/// Nothing if the tag is wrong.
std::optional<AesKey> ecies_unwrap(ByteSpan shared_x, ByteSpan recipient_info, ByteSpan wrapped_key,
                                   ByteSpan tag);

/// The cycles of either on a hash core: two hashes for the KDF, then the HMAC.
constexpr Cycles ecies_cycles(std::size_t shared_x_bytes, std::size_t recipient_info_bytes) {
    constexpr std::size_t kCounterBytes = 4;
    return 2 * kSha256.cycles(shared_x_bytes + kCounterBytes + recipient_info_bytes) +
           hmac_cycles(kSha256, kSha256.digest_bytes, kAesKeyBytes);
}

}  // namespace obu
