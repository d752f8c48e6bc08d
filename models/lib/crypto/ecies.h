#pragma once

#include <optional>

#include "models/lib/crypto/aes_ccm.h"
#include "obusim/sha2.h"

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

/// The SHA-256 blocks that either compresses: two hashes for the KDF, then the HMAC's inner and outer one.
constexpr std::size_t ecies_blocks(std::size_t shared_x_bytes, std::size_t recipient_info_bytes) {
    constexpr std::size_t kCounterBytes = 4;
    constexpr std::size_t kPaddedKeyBytes = 64;
    return 2 * sha2_blocks(shared_x_bytes + kCounterBytes + recipient_info_bytes) +
           sha2_blocks(kPaddedKeyBytes + kAesKeyBytes) + sha2_blocks(kPaddedKeyBytes + sizeof(Digest));
}

}  // namespace obu
