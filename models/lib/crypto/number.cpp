#include "obusim/number.h"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "models/lib/base/bits.h"

namespace obu {

U256 U256::from_bytes(ByteSpan bytes) {
    std::array<std::uint64_t, 4> words{};
    if (bytes.size() == sizeof words) {
        std::memcpy(&words, bytes.data(), sizeof words);
    } else if (bytes.size() < sizeof words) {
        std::copy_backward(bytes.begin(), bytes.end(),
                           reinterpret_cast<std::uint8_t*>(&words) + sizeof words);
    } else {
        throw std::length_error("a number has at most 32 bytes");
    }
    return {{be64toh(words[3]), be64toh(words[2]), be64toh(words[1]), be64toh(words[0])}};
}

std::optional<U256> U256::from_hex(std::string_view text) {
    constexpr std::size_t kDigits = 2 * sizeof(limbs);
    if (text.empty()) {
        return std::nullopt;
    }
    text.remove_prefix(std::min(text.find_first_not_of('0'), text.size()));
    if (text.size() > kDigits) {
        return std::nullopt;
    }
    const auto bytes = obu::from_hex(std::string(kDigits - text.size(), '0').append(text));
    return bytes ? std::optional(from_bytes(*bytes)) : std::nullopt;
}

void U256::to_bytes(std::uint8_t* out, std::size_t count) const {
    const std::array<std::uint64_t, 4> words{htobe64(limbs[3]), htobe64(limbs[2]), htobe64(limbs[1]),
                                             htobe64(limbs[0])};
    const std::size_t used = std::min(count, sizeof words);
    std::copy_n(reinterpret_cast<const std::uint8_t*>(&words) + sizeof words - used, used,
                std::fill_n(out, count - used, 0));
}

std::string U256::to_hex(std::size_t bytes) const {
    Bytes buffer(std::max<std::size_t>(bytes, (bit_length() + 7) / 8));
    to_bytes(buffer.data(), buffer.size());
    return obu::to_hex(buffer);
}

unsigned U256::bit_length() const {
    for (unsigned i = 4; i-- > 0;) {
        if (limbs[i] != 0) {
            return 64 * (i + 1) - __builtin_clzll(limbs[i]);
        }
    }
    return 0;
}

unsigned U256::popcount() const {
    unsigned count = 0;
    for (const std::uint64_t limb : limbs) {
        count += count_ones(limb);
    }
    return count;
}

U256 U256::operator>>(unsigned count) const {
    U256 result;
    for (unsigned to = 0, from = count / 64; from < 4; ++to, ++from) {
        const __uint128_t above = from < 3 ? limbs[from + 1] : 0;
        result.limbs[to] = static_cast<std::uint64_t>((above << 64 | limbs[from]) >> (count % 64));
    }
    return result;
}

U256 random_below(RandomStream& random, const U256& bound) {
    const unsigned excess_bits = 256 - bound.bit_length();
    for (;;) {
        const U256 drawn{{random.next(), random.next(), random.next(), random.next()}};
        const U256 number = excess_bits == 0 ? drawn : drawn >> excess_bits;
        if (!number.is_zero() && number < bound) {
            return number;
        }
    }
}

std::uint64_t fingerprint(std::initializer_list<U256> numbers) {
    std::uint64_t state = 0;
    for (const U256& number : numbers) {
        for (const std::uint64_t limb : number.limbs) {
            state = scramble(state + limb + 1);
        }
    }
    return state;
}

}  // namespace obu
