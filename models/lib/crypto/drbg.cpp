#include "models/lib/crypto/drbg.h"

#include <algorithm>

namespace obu {

Digest hmac_of(const HashFunction& hash, ByteSpan key, ByteSpan message) {
    if (key.size() > hash.block_bytes) {
        return hmac_of(hash, hash(key), message);
    }
    const auto hash_after_key = [&](std::uint8_t pad, ByteSpan text) {
        Blob padded(hash.block_bytes);
        for (std::size_t i = 0; i < padded.size(); ++i) {
            padded[i] = pad ^ (i < key.size() ? key[i] : 0);
        }
        return hash(padded, text);
    };
    return hash_after_key(0x5C, hash_after_key(0x36, message));
}

HmacDrbg::HmacDrbg(const HashFunction& hash, ByteSpan seed)
    : hash_(hash), key_(hash.digest_bytes), value_(Bytes(hash.digest_bytes, 1)) {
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

Blob HmacDrbg::generate_secret(const Scheme& scheme) {
    const SchemeFacts& facts = scheme.facts();
    for (;;) {
        if (Blob candidate = leading_bits(generate(facts.secret_bytes()), facts.secret_bits);
            scheme.is_secret(candidate)) {
            return candidate;
        }
    }
}

Digest HmacDrbg::hmac(ByteSpan message) {
    cycles_ += hmac_cycles(hash_, key_.size(), message.size());
    return hmac_of(hash_, key_, message);
}

void HmacDrbg::update(ByteSpan data) {
    const std::uint8_t rounds = data.empty() ? 1 : 2;
    for (std::uint8_t round = 0; round < rounds; ++round) {
        Bytes message = ByteSpan(value_).copy();
        message.push_back(round);
        append(message, data);
        key_ = hmac(message);
        value_ = hmac(value_);
    }
}

}  // namespace obu
