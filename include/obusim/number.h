#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "obusim/bytes.h"
#include "obusim/random.h"

namespace obu {

/// An unsigned integer of up to 256 bits, or a binary polynomial.
struct U256 {
    /// Least significant first, as GMP's low-level calls take them.
    std::array<std::uint64_t, 4> limbs{};

    static constexpr U256 of(std::uint64_t value) { return {{value, 0, 0, 0}}; }
    /// Big-endian, at most 32 bytes.
    static U256 from_bytes(ByteSpan bytes);
    static std::optional<U256> from_hex(std::string_view text);

    /// Writes the low `count` bytes, big-endian.
    void to_bytes(std::uint8_t* out, std::size_t count) const;
    /// Lower case, padded with zeros to at least `bytes` bytes.
    std::string to_hex(std::size_t bytes) const;

    bool is_zero() const { return (limbs[0] | limbs[1] | limbs[2] | limbs[3]) == 0; }
    bool bit(unsigned index) const { return ((limbs[index / 64] >> (index % 64)) & 1) != 0; }
    unsigned bit_length() const;
    unsigned popcount() const;

    U256 operator>>(unsigned count) const;
    friend U256 operator|(const U256& a, const U256& b) {
        return {{a.limbs[0] | b.limbs[0], a.limbs[1] | b.limbs[1], a.limbs[2] | b.limbs[2],
                 a.limbs[3] | b.limbs[3]}};
    }
    friend U256 operator^(const U256& a, const U256& b) {
        return {{a.limbs[0] ^ b.limbs[0], a.limbs[1] ^ b.limbs[1], a.limbs[2] ^ b.limbs[2],
                 a.limbs[3] ^ b.limbs[3]}};
    }

    friend bool operator==(const U256& a, const U256& b) { return (a ^ b).is_zero(); }
    friend bool operator!=(const U256& a, const U256& b) { return !(a == b); }
    friend bool operator<(const U256& a, const U256& b) {
        for (std::size_t i = 4; i-- > 0;) {
            if (a.limbs[i] != b.limbs[i]) {
                return a.limbs[i] < b.limbs[i];
            }
        }
        return false;
    }
};

/// Uniform in [1, bound).
U256 random_below(RandomStream& random, const U256& bound);

/// A fast hash with no cryptographic strength.
std::uint64_t fingerprint(std::initializer_list<U256> numbers);

}  // namespace obu
