#include "models/lib/wire/encryption.h"

#include "models/lib/crypto/ecies.h"
#include "obusim/message_writer.h"

namespace obu {

std::optional<Bytes> decrypt(ByteSpan shared_secret, const Digest& recipient_hash,
                             const EncryptedData& data) {
    const auto key = ecies_unwrap(shared_secret, recipient_hash, data.wrapped_key, data.key_tag);
    return key ? aes_ccm_decrypt(*key, data.nonce, data.ciphertext) : std::nullopt;
}

Cycles key_unwrap_cycles(const Scheme& scheme) {
    return ecies_cycles(scheme.facts().shared_secret_bytes, scheme.facts().hash.digest_bytes);
}

Bytes encrypt(const EncryptionSecrets& secrets, const Digest& recipient_hash, ByteSpan plaintext) {
    const WrappedKey wrapped = ecies_wrap(secrets.shared_secret, recipient_hash, secrets.key);
    const Bytes ciphertext = aes_ccm_encrypt(secrets.key, secrets.nonce, plaintext);
    return encode_encrypted_message({hashed_id8(recipient_hash), secrets.ephemeral_key, wrapped.key,
                                     wrapped.tag, secrets.nonce, ciphertext});
}

}  // namespace obu
