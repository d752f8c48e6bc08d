#include "models/lib/crypto/aes_ccm.h"

#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

namespace obu {
namespace {

enum Direction { kDecrypt, kEncrypt };

/// Reads `tag` when it decrypts, and fills it when it encrypts.
std::optional<Bytes> run_ccm(Direction direction, const AesKey& key, ByteSpan nonce, ByteSpan input,
                             ByteSpan associated, Bytes& tag) {
    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(EVP_CIPHER_CTX_new(),
                                                                                EVP_CIPHER_CTX_free);
    EVP_CIPHER_CTX* context = owner.get();
    const int size = static_cast<int>(input.size());
    const int tag_size = static_cast<int>(tag.size());
    // OpenSSL gives null buffers another meaning, so even an empty text needs an address.
    Bytes text(input.size() + 1);
    std::copy(input.begin(), input.end(), text.begin());
    int written = 0;
    const bool ok =
        context != nullptr &&
        EVP_CipherInit_ex(context, EVP_aes_128_ccm(), nullptr, nullptr, nullptr, direction) > 0 &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, static_cast<int>(nonce.size()), nullptr) > 0 &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tag_size,
                            direction == kDecrypt ? tag.data() : nullptr) > 0 &&
        EVP_CipherInit_ex(context, nullptr, nullptr, key.data(), nonce.data(), direction) > 0 &&
        EVP_CipherUpdate(context, nullptr, &written, nullptr, size) > 0 &&
        (associated.empty() || EVP_CipherUpdate(context, nullptr, &written, associated.data(),
                                                static_cast<int>(associated.size())) > 0) &&
        EVP_CipherUpdate(context, text.data(), &written, text.data(), size) > 0 &&
        (direction == kDecrypt ||
         EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tag_size, tag.data()) > 0);
    if (!ok) {
        return std::nullopt;
    }
    text.pop_back();
    return text;
}

}  // namespace

Bytes aes_ccm_encrypt(const AesKey& key, ByteSpan nonce, ByteSpan plaintext, ByteSpan associated,
                      std::size_t tag_bytes) {
    Bytes tag(tag_bytes);
    auto ciphertext = run_ccm(kEncrypt, key, nonce, plaintext, associated, tag);
    if (!ciphertext) {
        throw std::invalid_argument("AES-CCM does not allow this size of nonce, text or tag");
    }
    append(*ciphertext, tag);
    return std::move(*ciphertext);
}

std::optional<Bytes> aes_ccm_decrypt(const AesKey& key, ByteSpan nonce, ByteSpan ciphertext_and_tag,
                                     ByteSpan associated, std::size_t tag_bytes) {
    if (ciphertext_and_tag.size() < tag_bytes) {
        return std::nullopt;
    }
    const std::size_t size = ciphertext_and_tag.size() - tag_bytes;
    Bytes tag = ciphertext_and_tag.subspan(size).copy();
    return run_ccm(kDecrypt, key, nonce, ciphertext_and_tag.subspan(0, size), associated, tag);
}

}  // namespace obu
