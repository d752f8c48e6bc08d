#include "obusim/sha2.h"

#include <openssl/evp.h>

#include "models/lib/crypto/openssl_handles.h"

namespace obu {
namespace {

using namespace openssl;

/// Looking an algorithm up costs more than hashing a beacon, so each thread does it once.
class Hasher {
public:
    explicit Hasher(const char* name)
        : algorithm_(required(EVP_MD_fetch(nullptr, name, nullptr))), context_(required(EVP_MD_CTX_new())) {}

    Digest hash(ByteSpan first, ByteSpan second) {
        Digest digest{};
        require(EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr) == 1 &&
                EVP_DigestUpdate(context_.get(), first.data(), first.size()) == 1 &&
                EVP_DigestUpdate(context_.get(), second.data(), second.size()) == 1 &&
                EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
        return digest;
    }

private:
    Handle<EVP_MD, EVP_MD_free> algorithm_;
    Handle<EVP_MD_CTX, EVP_MD_CTX_free> context_;
};

}  // namespace

Digest sha2(HashAlgorithm algorithm, ByteSpan first, ByteSpan second) {
    thread_local Hasher sha256("SHA2-256");
    thread_local Hasher sha224("SHA2-224");
    return (algorithm == HashAlgorithm::Sha224 ? sha224 : sha256).hash(first, second);
}

}  // namespace obu
