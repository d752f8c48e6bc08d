#include "models/engines/wolkerstorfer/binary_field.h"

namespace obu::wolkerstorfer {
namespace {

using Limb = std::uint64_t;

constexpr unsigned kMiddleTerm = 9;
constexpr Limb kBelowTopBit = ~Limb{0} >> 1;

/// `count` lies in [1, 63].
U256 shifted_left(const U256& a, unsigned count) {
    const auto& [l0, l1, l2, l3] = a.limbs;
    const unsigned rest = 64 - count;
    return {{l0 << count, l1 << count | l0 >> rest, l2 << count | l1 >> rest, l3 << count | l2 >> rest}};
}

/// Folds up to 55 excess bits back, since x^191 = x^9 + 1.
U256 folded(const U256& a) {
    const Limb excess = a.limbs[3] << 1 | a.limbs[2] >> 63;
    return {{a.limbs[0] ^ excess ^ excess << kMiddleTerm, a.limbs[1], a.limbs[2] & kBelowTopBit, 0}};
}

/// Puts a zero between each two of the low 32 bits.
Limb spread(Limb bits) {
    bits &= 0xFFFFFFFF;
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

}  // namespace

Product multiply(const U256& m, const U256& r, unsigned digit_bits) {
    // The array of AND gates, four rows at a time.
    std::array<U256, 16> multiples;
    multiples[1] = r;
    for (std::size_t i = 2; i < multiples.size(); i += 2) {
        multiples[i] = shifted_left(multiples[i / 2], 1);
        multiples[i + 1] = multiples[i] ^ r;
    }
    U256 c;
    unsigned digits = 0;
    for (unsigned position = kPaddedBits; position > 0; ++digits) {
        for (const unsigned digit_end = position - digit_bits; position > digit_end;) {
            position -= 4;
            c = shifted_left(c, 4) ^ multiples[m.limbs[position / 64] >> (position % 64) & 15];
        }
        c = folded(c);
    }
    return {c, digits};
}

U256 square(const U256& a) {
    const auto& l = a.limbs;
    const U256 low{{spread(l[0]), spread(l[0] >> 32), spread(l[1]), 0}};
    // The upper half counts x^192, which is x^10 + x.
    const U256 high{{spread(l[1] >> 32), spread(l[2]), spread(l[2] >> 32), 0}};
    return folded(low ^ shifted_left(high, 1) ^ shifted_left(high, kMiddleTerm + 1));
}

}  // namespace obu::wolkerstorfer
