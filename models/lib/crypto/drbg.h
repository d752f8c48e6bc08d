#pragma once

#include "obusim/scheme.h"

namespace obu {

/// HMAC (FIPS 198-1).
Digest hmac_of(const HashFunction& hash, ByteSpan key, ByteSpan message);

/// The cycles of one HMAC on a hash core, if nothing is kept from the last.
constexpr Cycles hmac_cycles(const HashFunction& hash, std::size_t key_bytes, std::size_t message_bytes) {
    return (key_bytes > hash.block_bytes ? hash.cycles(key_bytes) : 0) +
           hash.cycles(hash.block_bytes + message_bytes) + hash.cycles(hash.block_bytes + hash.digest_bytes);
}

/// HMAC_DRBG (SP 800-90A, 10.1.2), without reseeding or additional input.
class HmacDrbg {
public:
    /// `seed` is the entropy, nonce and personalisation string, end to end.
    HmacDrbg(const HashFunction& hash, ByteSpan seed);

    Bytes generate(std::size_t count);
    /// Generates until the leading bits suit the scheme, as FIPS 186-5 and RFC 6979 do.
    Blob generate_secret(const Scheme& scheme);

    /// Of its hash core so far, the instantiation included.
    Cycles cycles() const { return cycles_; }

private:
    Digest hmac(ByteSpan message);
    void update(ByteSpan data);

    HashFunction hash_;
    Digest key_;
    Digest value_;
    /// The update that ends a request waits for the next one, so a generator used once never pays for it.
    bool update_is_due_ = false;
    Cycles cycles_ = 0;
};

}  // namespace obu
