#include "models/lib/crypto/drbg.h"

#include <algorithm>

namespace obu {

Digest hmac_sha2(HashAlgorithm algorithm, ByteSpan key, ByteSpan message) {
    std::array<std::uint8_t, 64> block{};
    if (key.size() > block.size()) {
        const Digest short_key = sha2(algorithm, key);
        return hmac_sha2(algorithm, short_key, message);
    }
    std::copy(key.begin(), key.end(), block.begin());
    const auto hash_after_key = [&](std::uint8_t pad, ByteSpan text) {
        auto padded = block;
        for (auto& byte : padded) {
            byte ^= pad;
        }
        return sha2(algorithm, padded, text);
    };
    const Digest inner = hash_after_key(0x36, message);
    return hash_after_key(0x5C, {inner.data(), digest_bytes(algorithm)});
}

HmacDrbg::HmacDrbg(HashAlgorithm algorithm, ByteSpan seed)
    : algorithm_(algorithm), key_(digest_bytes(algorithm), 0), value_(digest_bytes(algorithm), 1) {
    update(seed);
}

Bytes HmacDrbg::generate(std::size_t count) {
    if (update_is_due_) {
        update({});
    }
    update_is_due_ = true;
    Bytes output;
    while (output.size() < count) {
        value_ = hmac(value_);
        append(output, value_);
    }
    output.resize(count);
    return output;
}

U256 HmacDrbg::generate_scalar(const Curve& curve) {
    for (;;) {
        const U256 candidate = digest_to_number(curve, generate(curve.order_bytes()));
        if (curve.is_scalar(candidate)) {
            return candidate;
        }
    }
}

Bytes HmacDrbg::hmac(ByteSpan message) {
    blocks_ += hmac_blocks(key_.size(), message.size());
    const Digest digest = hmac_sha2(algorithm_, key_, message);
    return ByteSpan(digest.data(), digest_bytes(algorithm_)).copy();
}

void HmacDrbg::update(ByteSpan data) {
    const std::uint8_t rounds = data.empty() ? 1 : 2;
    for (std::uint8_t round = 0; round < rounds; ++round) {
        Bytes message = value_;
        message.push_back(round);
        append(message, data);
        key_ = hmac(message);
        value_ = hmac(value_);
    }
}

DerivedNonce rfc6979_nonce(const Curve& curve, HashAlgorithm algorithm, const U256& d, const U256& e) {
    const std::size_t size = curve.order_bytes();
    Bytes seed(2 * size);
    d.to_bytes(seed.data(), size);
    curve.mod_n.reduce(e).to_bytes(seed.data() + size, size);
    HmacDrbg generator(algorithm, seed);
    const U256 k = generator.generate_scalar(curve);
    return {k, generator.blocks()};
}

}  // namespace obu
