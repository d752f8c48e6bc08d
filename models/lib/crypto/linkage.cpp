#include "models/lib/crypto/linkage.h"

#include <openssl/evp.h>

#include <algorithm>

#include "models/lib/crypto/aes_ccm.h"
#include "models/lib/crypto/openssl_handles.h"
#include "obusim/hash.h"

namespace obu {
namespace {

constexpr std::size_t kLinkageBlockBytes = 16;

AesKey seed_after(std::uint16_t steps, std::uint16_t authority, AesKey seed) {
    std::array<std::uint8_t, kSeedStepBytes> input{static_cast<std::uint8_t>(authority >> 8),
                                                   static_cast<std::uint8_t>(authority)};
    for (unsigned step = 0; step < steps; ++step) {
        std::copy(seed.begin(), seed.end(), input.begin() + 2);
        std::copy_n(kSha256(input).begin(), seed.size(), seed.begin());
    }
    return seed;
}

Bytes linkage_blocks(std::uint16_t authority, const LinkageJob& job) {
    Bytes blocks(job.count * kLinkageBlockBytes);
    for (std::size_t value = 0; value < job.count; ++value) {
        const std::uint64_t head =
            std::uint64_t{authority} << 32 | static_cast<std::uint32_t>(job.first_index + value);
        for (std::size_t byte = 0; byte < 6; ++byte) {
            blocks[value * kLinkageBlockBytes + byte] = static_cast<std::uint8_t>(head >> (40 - 8 * byte));
        }
    }
    return blocks;
}

Bytes enciphered_blocks(const AesKey& key, const Bytes& blocks) {
    // Looking the algorithm up costs more than a vehicle's blocks.
    thread_local const openssl::Handle<EVP_CIPHER, EVP_CIPHER_free> aes(
        openssl::required(EVP_CIPHER_fetch(nullptr, "AES-128-ECB", nullptr)));
    const openssl::Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(
        openssl::required(EVP_CIPHER_CTX_new()));
    Bytes output(blocks.size() + kLinkageBlockBytes);
    int written = 0;
    openssl::require(EVP_EncryptInit_ex2(context.get(), aes.get(), key.data(), nullptr, nullptr) == 1 &&
                     EVP_EncryptUpdate(context.get(), output.data(), &written, blocks.data(),
                                       static_cast<int>(blocks.size())) == 1);
    return output;
}

}  // namespace

Bytes linkage_values(const LinkageJob& job) {
    Bytes values(job.count * kLinkageValueBytes);
    for (std::size_t side = 0; side < job.seeds.size(); ++side) {
        const std::uint16_t authority = job.authorities[side];
        const Bytes blocks = linkage_blocks(authority, job);
        const Bytes output = enciphered_blocks(seed_after(job.steps, authority, job.seeds[side]), blocks);
        for (std::size_t byte = 0; byte < values.size(); ++byte) {
            const std::size_t from =
                byte / kLinkageValueBytes * kLinkageBlockBytes + byte % kLinkageValueBytes;
            values[byte] ^= output[from] ^ blocks[from];
        }
    }
    return values;
}

}  // namespace obu
