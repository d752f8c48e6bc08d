#pragma once

#include "obusim/number.h"

namespace obu {

/// Arithmetic on plain residues modulo any odd number of up to 256 bits, with no allocation. Operands lie
/// below the modulus unless a call says otherwise. Its time depends on the data.
class PrimeField {
public:
    explicit PrimeField(const U256& modulus);

    const U256& modulus() const { return modulus_; }
    unsigned bits() const { return bits_; }
    /// -1/modulus modulo 2^64.
    std::uint64_t negated_inverse() const { return negated_inverse_; }

    U256 add(const U256& a, const U256& b) const;
    U256 sub(const U256& a, const U256& b) const;
    U256 negate(const U256& a) const { return sub({}, a); }
    U256 half(const U256& a) const;
    /// Takes any operands.
    U256 mul(const U256& a, const U256& b) const;
    /// Zero if `a` has no inverse.
    U256 invert(const U256& a) const;
    U256 pow(const U256& base, const U256& exponent) const;
    /// Takes any operand.
    U256 reduce(const U256& a) const;
    /// a·b / 2^shift, fully reduced: a Montgomery product for any radix. Takes any operands if `shift` is
    /// at least 256, as long as one of them lies below the modulus.
    U256 montgomery_mul(const U256& a, const U256& b, unsigned shift = 256) const;
    /// a / 2^shift.
    U256 divide_by_power_of_two(const U256& a, unsigned shift) const;

private:
    U256 modulus_;
    unsigned bits_;
    unsigned limb_count_;
    std::uint64_t negated_inverse_;
};

}  // namespace obu
