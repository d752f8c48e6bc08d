#include "models/engines/support/square_root.h"

namespace obu {
namespace {

constexpr U256 kOne = U256::of(1);

U256 power(const U256& base, const U256& exponent, const FieldMultiplier& mul) {
    U256 result = base;
    for (unsigned i = exponent.bit_length() - 1; i-- > 0;) {
        result = mul(result, result);
        if (exponent.bit(i)) {
            result = mul(result, base);
        }
    }
    return result;
}

U256 least_non_square(const PrimeField& field) {
    U256 candidate = U256::of(2);
    while (field.pow(candidate, field.modulus() >> 1) == kOne) {
        ++candidate.limbs[0];
    }
    return candidate;
}

}  // namespace

U256 square_root(const Curve& curve, const U256& value, const FieldMultiplier& mul) {
    const PrimeField& field = curve.mod_p;
    if (curve.p.bit(1)) {
        return power(value, field.add(curve.p >> 2, kOne), mul);
    }
    // p - 1 = odd · 2^twos. Throughout, root² = value · error, and each pass halves the error's order.
    unsigned twos = 2;
    while (!curve.p.bit(twos)) {
        ++twos;
    }
    const U256 odd = curve.p >> twos;
    U256 unity = field.pow(least_non_square(field), odd);
    const U256 start = power(value, odd >> 1, mul);
    U256 root = mul(start, value);
    U256 error = mul(start, root);
    for (unsigned order = twos; order > 1; --order) {
        U256 sign = error;
        for (unsigned i = 2; i < order; ++i) {
            sign = mul(sign, sign);
        }
        const U256 other_root = mul(root, unity);
        unity = mul(unity, unity);
        const U256 other_error = mul(error, unity);
        if (sign != kOne) {
            root = other_root;
            error = other_error;
        }
    }
    return root;
}

}  // namespace obu
