#pragma once

#include "obusim/curve.h"
#include "obusim/sha2.h"

namespace obu {

/// HMAC (FIPS 198-1). SHA-224 fills the first 28 bytes.
Digest hmac_sha2(HashAlgorithm algorithm, ByteSpan key, ByteSpan message);

/// The SHA-2 blocks that one HMAC compresses, if nothing is kept from the last.
constexpr std::size_t hmac_blocks(std::size_t key_bytes, std::size_t message_bytes) {
    return (key_bytes > 64 ? sha2_blocks(key_bytes) : 0) + sha2_blocks(64 + message_bytes) +
           sha2_blocks(64 + 32);
}

/// HMAC_DRBG (SP 800-90A, 10.1.2), without reseeding or additional input.
class HmacDrbg {
public:
    /// `seed` is the entropy, nonce and personalisation string, end to end.
    HmacDrbg(HashAlgorithm algorithm, ByteSpan seed);

    Bytes generate(std::size_t count);
    /// Generates until the leading bits lie in [1, order), as FIPS 186-5 and RFC 6979 do.
    U256 generate_scalar(const Curve& curve);

    /// The SHA-2 blocks compressed so far, those of the instantiation included.
    std::uint64_t blocks() const { return blocks_; }

private:
    Bytes hmac(ByteSpan message);
    void update(ByteSpan data);

    HashAlgorithm algorithm_;
    Bytes key_;
    Bytes value_;
    /// The update that ends a request waits for the next one, so a generator used once never pays for it.
    bool update_is_due_ = false;
    std::uint64_t blocks_ = 0;
};

struct DerivedNonce {
    U256 k;
    /// The SHA-2 blocks that it took.
    std::uint64_t blocks;
};

/// The deterministic nonce (RFC 6979, 3.2) for the private key `d` and the digest `e`, as digest_to_number
/// gives it. `algorithm` is the one that made the digest.
DerivedNonce rfc6979_nonce(const Curve& curve, HashAlgorithm algorithm, const U256& d, const U256& e);

}  // namespace obu
