#pragma once

#include <optional>

#include "models/lib/crypto/aes_ccm.h"
#include "obusim/secured_message.h"

namespace obu {

/// The plaintext, or nothing if the wrapped key or the data fails its tag. `shared_secret` is the
/// ephemeral key times the recipient's private key, and `recipient_hash` its certificate_hash().
std::optional<Bytes> decrypt(const Point& shared_secret, const Digest& recipient_hash,
                             const EncryptedData& data);

/// The SHA-256 blocks that decrypt() compresses to unwrap the key.
std::size_t key_unwrap_blocks(CurveId curve);

/// What the sender chooses afresh for each message.
struct EncryptionSecrets {
    WirePoint ephemeral_key;
    /// The recipient's key times the ephemeral private key.
    Point shared_secret;
    AesKey key{};
    CcmNonce nonce{};
};

/// The whole message.
Bytes encrypt(const EncryptionSecrets& secrets, const Digest& recipient_hash, ByteSpan plaintext);

}  // namespace obu
