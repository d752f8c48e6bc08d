#pragma once

#include <optional>

#include "models/lib/crypto/aes_ccm.h"
#include "obusim/secured_message.h"

namespace obu {

/// The plaintext, or nothing if the wrapped key or the data fails its tag. `shared_secret` is what
/// Operation::AgreeKey gives, and `recipient_hash` the recipient's certificate_hash().
std::optional<Bytes> decrypt(ByteSpan shared_secret, const Digest& recipient_hash, const EncryptedData& data);

/// What a hash core takes to unwrap the key.
Cycles key_unwrap_cycles(const Scheme& scheme);

/// What the sender chooses afresh for each message.
struct EncryptionSecrets {
    WireKey ephemeral_key;
    Blob shared_secret;
    AesKey key{};
    CcmNonce nonce{};
};

/// The whole message.
Bytes encrypt(const EncryptionSecrets& secrets, const Digest& recipient_hash, ByteSpan plaintext);

}  // namespace obu
