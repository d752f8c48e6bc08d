#include "obusim/prime_field.h"

#include <gmp.h>

#include <algorithm>
#include <stdexcept>
#include <type_traits>

namespace obu {
namespace {

static_assert(std::is_same_v<mp_limb_t, std::uint64_t>, "U256 shares its limbs with GMP");

using Product = std::array<mp_limb_t, 8>;

Product multiply(const U256& a, const U256& b) {
    Product product;
    mpn_mul_n(product.data(), a.limbs.data(), b.limbs.data(), 4);
    return product;
}

U256 remainder(const mp_limb_t* number, mp_size_t size, const U256& modulus, mp_size_t modulus_size) {
    Product quotient;
    U256 rest;
    mpn_tdiv_qr(quotient.data(), rest.limbs.data(), 0, number, size, modulus.limbs.data(), modulus_size);
    return rest;
}

/// Brings carry·2^256 + value, which is less than twice the modulus, below it.
U256 subtract_once(U256 value, mp_limb_t carry, const U256& modulus) {
    if (carry != 0 || !(value < modulus)) {
        mpn_sub_n(value.limbs.data(), value.limbs.data(), modulus.limbs.data(), 4);
    }
    return value;
}

}  // namespace

PrimeField::PrimeField(const U256& modulus)
    : modulus_(modulus), bits_(modulus.bit_length()), limb_count_((bits_ + 63) / 64) {
    if (!modulus.bit(0) || bits_ < 2) {
        throw std::invalid_argument("a modulus must be odd and greater than 1");
    }
    // An odd number is its own inverse modulo 8, and each Newton step doubles the bits that are right.
    std::uint64_t inverse = modulus.limbs[0];
    for (int right_bits = 3; right_bits < 64; right_bits *= 2) {
        inverse *= 2 - modulus.limbs[0] * inverse;
    }
    negated_inverse_ = -inverse;
}

U256 PrimeField::add(const U256& a, const U256& b) const {
    U256 sum;
    const mp_limb_t carry = mpn_add_n(sum.limbs.data(), a.limbs.data(), b.limbs.data(), 4);
    return subtract_once(sum, carry, modulus_);
}

U256 PrimeField::sub(const U256& a, const U256& b) const {
    U256 difference;
    if (mpn_sub_n(difference.limbs.data(), a.limbs.data(), b.limbs.data(), 4) != 0) {
        mpn_add_n(difference.limbs.data(), difference.limbs.data(), modulus_.limbs.data(), 4);
    }
    return difference;
}

U256 PrimeField::half(const U256& a) const {
    return divide_by_power_of_two(a, 1);
}

U256 PrimeField::mul(const U256& a, const U256& b) const {
    return remainder(multiply(a, b).data(), 8, modulus_, limb_count_);
}

U256 PrimeField::reduce(const U256& a) const {
    return a < modulus_ ? a : remainder(a.limbs.data(), 4, modulus_, limb_count_);
}

U256 PrimeField::invert(const U256& a) const {
    if (a.is_zero()) {
        return {};
    }
    // GMP gives the cofactor of its first operand, and overwrites both.
    std::array<mp_limb_t, 6> u{}, v{}, divisor{}, cofactor{};
    u[limb_count_] = mpn_add_n(u.data(), a.limbs.data(), modulus_.limbs.data(), limb_count_);
    std::copy_n(modulus_.limbs.begin(), limb_count_, v.begin());
    mp_size_t cofactor_size = 0;
    const mp_size_t divisor_size = mpn_gcdext(divisor.data(), cofactor.data(), &cofactor_size, u.data(),
                                              limb_count_ + u[limb_count_], v.data(), limb_count_);
    if (divisor_size != 1 || divisor[0] != 1) {
        return {};
    }
    U256 magnitude;
    std::copy_n(cofactor.begin(), std::abs(cofactor_size), magnitude.limbs.begin());
    return cofactor_size < 0 ? negate(magnitude) : magnitude;
}

U256 PrimeField::pow(const U256& base, const U256& exponent) const {
    U256 power = U256::of(1);
    for (unsigned i = exponent.bit_length(); i-- > 0;) {
        power = mul(power, power);
        if (exponent.bit(i)) {
            power = mul(power, base);
        }
    }
    return power;
}

U256 PrimeField::montgomery_mul(const U256& a, const U256& b, unsigned shift) const {
    if (shift < 256) {
        return divide_by_power_of_two(mul(a, b), shift);
    }
    Product product = multiply(a, b);
    // Each pass clears one low limb, which then keeps that pass's carry.
    for (std::size_t i = 0; i < 4; ++i) {
        product[i] = mpn_addmul_1(&product[i], modulus_.limbs.data(), 4, product[i] * negated_inverse_);
    }
    U256 high;
    const mp_limb_t carry = mpn_add_n(high.limbs.data(), &product[4], product.data(), 4);
    return divide_by_power_of_two(subtract_once(high, carry, modulus_), shift - 256);
}

U256 PrimeField::divide_by_power_of_two(const U256& a, unsigned shift) const {
    U256 value = a;
    while (shift > 0) {
        const unsigned step = std::min(shift, 63U);
        const mp_limb_t factor = (value.limbs[0] * negated_inverse_) & ((mp_limb_t{1} << step) - 1);
        const mp_limb_t carry = mpn_addmul_1(value.limbs.data(), modulus_.limbs.data(), 4, factor);
        mpn_rshift(value.limbs.data(), value.limbs.data(), 4, step);
        value.limbs[3] |= carry << (64 - step);
        shift -= step;
    }
    return value;
}

}  // namespace obu
