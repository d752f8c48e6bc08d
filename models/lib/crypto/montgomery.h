#pragma once

#include <cstdint>

#include "obusim/prime_field.h"

namespace obu {

/// Residues times 2^256, with the few operations that the inner loop of a point addition needs, all inline.
/// Operands lie below the modulus.
class Montgomery {
public:
    explicit Montgomery(const PrimeField& field)
        : field_(field),
          p_(field.modulus()),
          negated_inverse_(field.negated_inverse()),
          is_p256_(p_ == kP256) {}

    U256 from_plain(const U256& a) const {
        const U256 root_of_radix{{0, 0, 1, 0}};
        return field_.mul(field_.mul(a, root_of_radix), root_of_radix);
    }

    U256 invert(const U256& a) const { return from_plain(from_plain(field_.invert(a))); }

    U256 add(const U256& a, const U256& b) const {
        U256 sum;
        const std::uint64_t carry = add_limbs(a, b, ~std::uint64_t{0}, sum);
        return below_modulus(sum, carry);
    }

    U256 sub(const U256& a, const U256& b) const {
        U256 difference;
        const std::uint64_t borrow = subtract_limbs(a, b, difference);
        add_limbs(difference, p_, -borrow, difference);
        return difference;
    }

    U256 mul(const U256& a, const U256& b) const { return is_p256_ ? mul<true>(a, b) : mul<false>(a, b); }

private:
    using Wide = __uint128_t;
    static constexpr U256 kP256{{0xFFFF'FFFF'FFFF'FFFF, 0xFFFF'FFFF, 0, 0xFFFF'FFFF'0000'0001}};

    template <bool kIsP256>
    U256 mul(const U256& a, const U256& b) const {
        U256 t;
        std::uint64_t top = 0;
#pragma GCC unroll 4
        for (const std::uint64_t digit : b.limbs) {
            const std::uint64_t high = add_product(a, digit, t);
            const std::uint64_t cleared =
                kIsP256 ? clear_lowest_by_p256(t) : add_product(p_, t.limbs[0] * negated_inverse_, t);
            const Wide rest = Wide{top} + high + cleared;
            t = {{t.limbs[1], t.limbs[2], t.limbs[3], static_cast<std::uint64_t>(rest)}};
            top = static_cast<std::uint64_t>(rest >> 64);
        }
        return below_modulus(t, top);
    }

    // Each returns its carry.
    /// The two low limbs of this prime are 2^96 - 1 and the third is 0, so one product does for five.
    static std::uint64_t clear_lowest_by_p256(U256& t) {
        const std::uint64_t digit = t.limbs[0];
        const Wide middle = Wide{t.limbs[2]} << 64 | t.limbs[1];
        const Wide sum = middle + (Wide{digit} << 32);
        const Wide high = Wide{digit} * kP256.limbs[3] + t.limbs[3] + (sum < middle ? 1 : 0);
        t = {{0, static_cast<std::uint64_t>(sum), static_cast<std::uint64_t>(sum >> 64),
              static_cast<std::uint64_t>(high)}};
        return static_cast<std::uint64_t>(high >> 64);
    }

    static std::uint64_t add_product(const U256& a, std::uint64_t digit, U256& sum) {
        std::uint64_t carry = 0;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            const Wide product = Wide{a.limbs[i]} * digit;
            std::uint64_t low = 0;
            auto high = static_cast<std::uint64_t>(product >> 64);
            high += __builtin_add_overflow(static_cast<std::uint64_t>(product), sum.limbs[i], &low);
            high += __builtin_add_overflow(low, carry, &sum.limbs[i]);
            carry = high;
        }
        return carry;
    }

    static std::uint64_t add_limbs(const U256& a, const U256& b, std::uint64_t mask_of_b, U256& sum) {
        std::uint64_t carry = 0;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            std::uint64_t limb = 0;
            const std::uint64_t first = __builtin_add_overflow(a.limbs[i], b.limbs[i] & mask_of_b, &limb);
            carry = first + __builtin_add_overflow(limb, carry, &sum.limbs[i]);
        }
        return carry;
    }

    static std::uint64_t subtract_limbs(const U256& a, const U256& b, U256& difference) {
        std::uint64_t borrow = 0;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            std::uint64_t limb = 0;
            const std::uint64_t first = __builtin_sub_overflow(a.limbs[i], b.limbs[i], &limb);
            borrow = first + __builtin_sub_overflow(limb, borrow, &difference.limbs[i]);
        }
        return borrow;
    }

    /// top·2^256 + value must be less than twice the modulus. A branch here would be a coin toss.
    U256 below_modulus(const U256& value, std::uint64_t top) const {
        U256 less;
        const std::uint64_t keep = top - subtract_limbs(value, p_, less);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            less.limbs[i] ^= (less.limbs[i] ^ value.limbs[i]) & keep;
        }
        return less;
    }

    const PrimeField& field_;
    U256 p_;
    std::uint64_t negated_inverse_;
    bool is_p256_;
};

}  // namespace obu
