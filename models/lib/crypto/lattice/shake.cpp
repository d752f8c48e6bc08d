#include "models/lib/crypto/lattice/shake.h"

#include <openssl/evp.h>

#include "models/lib/crypto/openssl_handles.h"

namespace obu::lattice {

Shake::Shake(Rate rate, std::initializer_list<ByteSpan> parts, std::size_t expected_bytes) : rate_(rate) {
    for (const ByteSpan part : parts) {
        append(input_, part);
    }
    extend(expected_bytes);
}

// OpenSSL 3.0 squeezes only once, so a longer output starts afresh.
void Shake::extend(std::size_t bytes) {
    using namespace openssl;
    using Algorithm = Handle<EVP_MD, EVP_MD_free>;
    thread_local const Algorithm shake_128(required(EVP_MD_fetch(nullptr, "SHAKE128", nullptr)));
    thread_local const Algorithm shake_256(required(EVP_MD_fetch(nullptr, "SHAKE256", nullptr)));
    thread_local const Handle<EVP_MD_CTX, EVP_MD_CTX_free> context(required(EVP_MD_CTX_new()));

    output_.resize((bytes + block_bytes() - 1) / block_bytes() * block_bytes());
    const EVP_MD* algorithm = (rate_ == Rate::Shake128 ? shake_128 : shake_256).get();
    require(EVP_DigestInit_ex2(context.get(), algorithm, nullptr) == 1 &&
            EVP_DigestUpdate(context.get(), input_.data(), input_.size()) == 1 &&
            EVP_DigestFinalXOF(context.get(), output_.data(), output_.size()) == 1);
}

Bytes shake256(std::initializer_list<ByteSpan> parts, std::size_t bytes) {
    return Shake(Rate::Shake256, parts, bytes).squeeze(bytes).copy();
}

}  // namespace obu::lattice
