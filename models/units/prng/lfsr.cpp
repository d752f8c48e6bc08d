#include "models/units/prng/lfsr.h"

namespace obu {

Lfsr Lfsr::of_256_bits(const U256& seed) {
    return {256, {254, 251, 246, 0}, seed};
}

Lfsr Lfsr::of_224_bits(const U256& seed) {
    return {224, {222, 217, 212, 0}, seed};
}

Lfsr::Lfsr(unsigned bits, const std::array<unsigned, 4>& taps, const U256& seed)
    : bits_(bits), content_(seed >> (256 - bits)), powers_{U256::of(2)} {
    for (const unsigned tap : taps) {
        taps_.limbs[tap / 64] |= std::uint64_t{1} << (tap % 64);
    }
    // Flipping the bit that was shifted past a short register's end clears it.
    if (bits < 256) {
        taps_.limbs[bits / 64] |= std::uint64_t{1} << (bits % 64);
    }
    if (content_.is_zero()) {
        content_ = U256::of(1);
    }
}

U256 Lfsr::times_x(U256 value) const {
    const std::uint64_t feedback = value.bit(bits_ - 1) ? ~std::uint64_t{0} : 0;
    for (std::size_t i = 4; i-- > 0;) {
        const std::uint64_t carry = i > 0 ? value.limbs[i - 1] >> 63 : 0;
        value.limbs[i] = ((value.limbs[i] << 1) | carry) ^ (taps_.limbs[i] & feedback);
    }
    return value;
}

U256 Lfsr::multiply(const U256& a, const U256& b) const {
    U256 product;
    for (unsigned i = b.bit_length(); i-- > 0;) {
        product = times_x(product);
        const std::uint64_t selected = b.bit(i) ? ~std::uint64_t{0} : 0;
        for (std::size_t limb = 0; limb < 4; ++limb) {
            product.limbs[limb] ^= a.limbs[limb] & selected;
        }
    }
    return product;
}

void Lfsr::jump(Cycles cycles) {
    for (std::size_t i = 0; cycles != 0; ++i, cycles >>= 1) {
        if (i == powers_.size()) {
            powers_.push_back(multiply(powers_.back(), powers_.back()));
        }
        if ((cycles & 1) != 0) {
            content_ = multiply(content_, powers_[i]);
        }
    }
}

}  // namespace obu
