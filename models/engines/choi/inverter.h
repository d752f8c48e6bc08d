#pragma once

#include "obusim/prime_field.h"

namespace obu::choi {

struct Quotient {
    U256 value;
    unsigned passes;
};

/// y/x by the modified binary inverter; x must have an inverse. Starting from u = x and v = the modulus, a
/// pass shifts up to two zeros out of the one that is even. If both are odd, it first replaces the larger by
/// their sum or their difference, whichever four divides. It ends when one of them is 1.
Quotient binary_divide(const PrimeField& field, const U256& y, const U256& x);

}  // namespace obu::choi
