#pragma once

#include "obusim/number.h"

// GF(2^191) in the polynomial basis, modulo x^191 + x^9 + 1. Addition is U256's exclusive or.

namespace obu::wolkerstorfer {

inline constexpr unsigned kFieldBits = 191;
/// An operand is padded at the top to whole digits and bytes.
inline constexpr unsigned kPaddedBits = 192;

struct Product {
    U256 value;
    /// The digits taken, at one a cycle.
    unsigned digits = 0;
};

/// The digit-serial multiplier: C = (C·x^w + r·digit) mod f for each digit of m, from the top. w is 8, 16
/// or 32.
Product multiply(const U256& m, const U256& r, unsigned digit_bits);

U256 square(const U256& a);

}  // namespace obu::wolkerstorfer
