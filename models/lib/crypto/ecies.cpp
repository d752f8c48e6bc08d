#include "models/lib/crypto/ecies.h"

#include <algorithm>

namespace obu {
namespace {

/// The mask for the key, then the key for the HMAC.
Bytes derive_keys(ByteSpan shared_x, ByteSpan recipient_info) {
    Bytes keys;
    for (const std::uint8_t counter : {1, 2}) {
        Bytes prefix = shared_x.copy();
        append(prefix, std::array<std::uint8_t, 4>{0, 0, 0, counter});
        append(keys, kSha256(prefix, recipient_info));
    }
    return keys;
}

AesKey masked(ByteSpan key, ByteSpan keys) {
    AesKey result{};
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] = key[i] ^ keys[i];
    }
    return result;
}

Digest mac_of(ByteSpan wrapped_key, ByteSpan keys) {
    return hmac_of(kSha256, keys.subspan(kAesKeyBytes, kSha256.digest_bytes), wrapped_key);
}

}  // namespace

WrappedKey ecies_wrap(ByteSpan shared_x, ByteSpan recipient_info, const AesKey& key) {
    const Bytes keys = derive_keys(shared_x, recipient_info);
    WrappedKey wrapped{masked(key, keys), {}};
    std::copy_n(mac_of(wrapped.key, keys).begin(), kEciesTagBytes, wrapped.tag.begin());
    return wrapped;
}

std::optional<AesKey> ecies_unwrap(ByteSpan shared_x, ByteSpan recipient_info, ByteSpan wrapped_key,
                                   ByteSpan tag) {
    const Bytes keys = derive_keys(shared_x, recipient_info);
    if (wrapped_key.size() != kAesKeyBytes || tag.size() != kEciesTagBytes ||
        !std::equal(tag.begin(), tag.end(), mac_of(wrapped_key, keys).begin())) {
        return std::nullopt;
    }
    return masked(wrapped_key, keys);
}

}  // namespace obu
