#pragma once

#include "obusim/prime_field.h"

namespace obu::glas {

struct Quotient {
    U256 value;
    unsigned passes;
};

/// y/x by the binary divider; x must have an inverse. Starting from u = x and v = the modulus, a pass halves
/// the one that is even, or else replaces the larger by half their difference, until one of them is 1.
Quotient binary_divide(const PrimeField& field, const U256& y, const U256& x);

}  // namespace obu::glas
