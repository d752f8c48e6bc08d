#pragma once

#include "obusim/number.h"

namespace obu::parametric {

/// Calls visit(position, digit) for each sliding window of k, from the lowest. The digits are odd and below
/// 2^window_bits, and k is the sum of digit·2^position.
template <typename Visitor>
void for_each_window(const U256& k, unsigned window_bits, Visitor visit) {
    const auto bits_from = [&k](unsigned position) {
        const unsigned limb = position / 64;
        const __uint128_t above = limb < 3 ? k.limbs[limb + 1] : 0;
        return static_cast<std::uint64_t>((above << 64 | k.limbs[limb]) >> (position % 64));
    };
    for (unsigned position = 0; position < 256;) {
        const std::uint64_t bits = bits_from(position);
        if (bits == 0) {
            position += 64;
            continue;
        }
        position += __builtin_ctzll(bits);
        visit(position, static_cast<unsigned>(bits_from(position) & ((1U << window_bits) - 1)));
        position += window_bits;
    }
}

}  // namespace obu::parametric
