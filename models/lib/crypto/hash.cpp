#include "obusim/hash.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/lib/crypto/openssl_handles.h"

namespace obu {
namespace {

using namespace openssl;

/// Looking an algorithm up costs more than hashing a beacon, so each thread does it once.
struct Hasher {
    std::string name;
    Handle<EVP_MD, EVP_MD_free> algorithm{required(EVP_MD_fetch(nullptr, name.c_str(), nullptr))};
    Handle<EVP_MD_CTX, EVP_MD_CTX_free> context{required(EVP_MD_CTX_new())};
    std::size_t digest_bytes = EVP_MD_get_size(algorithm.get());
};

const Hasher& hasher_for(const char* name) {
    thread_local std::vector<Hasher> hashers;
    const auto found = std::find_if(hashers.begin(), hashers.end(),
                                    [name](const Hasher& hasher) { return hasher.name == name; });
    return found != hashers.end() ? *found : hashers.emplace_back(Hasher{name});
}

// Deprecated, but the EVP interface allocates and wipes a context each time, which takes longer than hashing
// a beacon.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
Digest sha256_of(ByteSpan first, ByteSpan second) {
    Digest digest(SHA256_DIGEST_LENGTH);
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, first.data(), first.size());
    if (!second.empty()) {
        SHA256_Update(&context, second.data(), second.size());
    }
    SHA256_Final(digest.data(), &context);
    return digest;
}
#pragma GCC diagnostic pop

}  // namespace

Digest HashFunction::operator()(ByteSpan first, ByteSpan second) const {
    if (digest_bytes == kSha256.digest_bytes && std::strcmp(name, kSha256.name) == 0) {
        return sha256_of(first, second);
    }
    const Hasher& hasher = hasher_for(name);
    if (hasher.digest_bytes != digest_bytes) {
        throw std::invalid_argument(hasher.name + " gives " + std::to_string(hasher.digest_bytes) +
                                    " bytes; set digest_bytes to that");
    }
    Digest digest(digest_bytes);
    EVP_MD_CTX* context = hasher.context.get();
    require(EVP_DigestInit_ex2(context, hasher.algorithm.get(), nullptr) == 1 &&
            EVP_DigestUpdate(context, first.data(), first.size()) == 1 &&
            EVP_DigestUpdate(context, second.data(), second.size()) == 1 &&
            EVP_DigestFinal_ex(context, digest.data(), nullptr) == 1);
    return digest;
}

}  // namespace obu
