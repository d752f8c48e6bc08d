#pragma once

#include "obusim/time.h"

namespace obu::parametric {

inline constexpr unsigned kMaxWindowBits = 6;
inline constexpr unsigned kMaxMultipliers = 8;

/// The defaults are Glas's choices.
struct Design {
    /// Jacobian coordinates in place of affine ones.
    bool is_projective = false;
    /// 1: the Montgomery ladder and Shamir's trick. More: sliding windows.
    unsigned window_bits = 1;
    /// What a multiplier takes of its second operand at once. 1 is the bit-serial one.
    unsigned multiplier_bits = 1;
    unsigned multipliers = 1;

    /// The odd multiples that a window can call for.
    unsigned table_points() const { return 1U << (window_bits - 1); }

    /// A hardware multiplier uses its array three times for each digit: for the partial product, Barrett's
    /// estimate of the quotient, and the reduction. One subtraction ends the product.
    Cycles multiplication_cycles(unsigned modulus_bits) const {
        const unsigned digits = (modulus_bits + multiplier_bits - 1) / multiplier_bits;
        return multiplier_bits == 1 ? digits : 3 * digits + 1;
    }
};

}  // namespace obu::parametric
