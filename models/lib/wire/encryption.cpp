#include "models/lib/wire/encryption.h"

#include "models/lib/crypto/ecies.h"
#include "obusim/message_writer.h"

namespace obu {
namespace {

Bytes x_of(const Point& shared_secret, CurveId curve) {
    Bytes x(curve_of(curve).field_bytes());
    shared_secret.x.to_bytes(x.data(), x.size());
    return x;
}

/// ECIES's parameter P1.
ByteSpan recipient_info(const Digest& recipient_hash, CurveId curve) {
    return {recipient_hash.data(), digest_bytes(hash_for(curve))};
}

}  // namespace

std::optional<Bytes> decrypt(const Point& shared_secret, const Digest& recipient_hash,
                             const EncryptedData& data) {
    const CurveId curve = data.ephemeral_key.curve;
    const auto key = ecies_unwrap(x_of(shared_secret, curve), recipient_info(recipient_hash, curve),
                                  data.wrapped_key, data.key_tag);
    return key ? aes_ccm_decrypt(*key, data.nonce, data.ciphertext) : std::nullopt;
}

std::size_t key_unwrap_blocks(CurveId curve) {
    return ecies_blocks(curve_of(curve).field_bytes(), digest_bytes(hash_for(curve)));
}

Bytes encrypt(const EncryptionSecrets& secrets, const Digest& recipient_hash, ByteSpan plaintext) {
    const CurveId curve = secrets.ephemeral_key.curve;
    const WrappedKey wrapped =
        ecies_wrap(x_of(secrets.shared_secret, curve), recipient_info(recipient_hash, curve), secrets.key);
    const Bytes ciphertext = aes_ccm_encrypt(secrets.key, secrets.nonce, plaintext);
    return encode_encrypted_message({hashed_id8(recipient_hash, hash_for(curve)), secrets.ephemeral_key,
                                     wrapped.key, wrapped.tag, secrets.nonce, ciphertext});
}

}  // namespace obu
