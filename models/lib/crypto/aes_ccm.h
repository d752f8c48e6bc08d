#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "obusim/bytes.h"

namespace obu {

inline constexpr std::size_t kAesKeyBytes = 16;
/// The sizes that IEEE 1609.2 uses.
inline constexpr std::size_t kCcmNonceBytes = 12;
inline constexpr std::size_t kCcmTagBytes = 16;

using AesKey = std::array<std::uint8_t, kAesKeyBytes>;
using CcmNonce = std::array<std::uint8_t, kCcmNonceBytes>;

/// AES-128-CCM of NIST SP 800-38C: the ciphertext, then the tag. Throws std::invalid_argument for sizes
/// that CCM does not allow.
Bytes aes_ccm_encrypt(const AesKey& key, ByteSpan nonce, ByteSpan plaintext, ByteSpan associated = {},
                      std::size_t tag_bytes = kCcmTagBytes);

/// Nothing if the tag is wrong.
std::optional<Bytes> aes_ccm_decrypt(const AesKey& key, ByteSpan nonce, ByteSpan ciphertext_and_tag,
                                     ByteSpan associated = {}, std::size_t tag_bytes = kCcmTagBytes);

}  // namespace obu
