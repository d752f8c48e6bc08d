#include "models/engines/huang/arithmetic.h"

#include <gmp.h>

namespace obu::huang {
namespace {

using Wide = __uint128_t;
constexpr std::uint64_t kTopLimbMask = 3;

inline Value add(const Value& a, const Value& b) {
    Value sum;
    Wide carry = 0;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
        carry += Wide{a[i]} + b[i];
        sum[i] = static_cast<std::uint64_t>(carry);
        carry >>= 64;
    }
    return sum;
}

/// In two's complement: the top limb has room for the sign.
inline Value subtract(const Value& a, const Value& b) {
    Value difference;
    std::uint64_t borrow = 0;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < 5; ++i) {
        const Wide limb = Wide{a[i]} - b[i] - borrow;
        difference[i] = static_cast<std::uint64_t>(limb);
        borrow = static_cast<std::uint64_t>(limb >> 64) & 1;
    }
    return difference;
}

inline bool is_negative(const Value& v) {
    return (v[4] >> 63) != 0;
}

inline Value truncated(Value v) {
    v[4] &= kTopLimbMask;
    return v;
}

inline Value less_p_if_possible(const Value& v, const Value& p) {
    const Value reduced = subtract(v, p);
    return is_negative(reduced) ? v : reduced;
}

Value halved(const Value& v) {
    return {v[0] >> 1 | v[1] << 63, v[1] >> 1 | v[2] << 63, v[2] >> 1 | v[3] << 63, v[3] >> 1 | v[4] << 63,
            v[4] >> 1};
}

Value halved_mod(const Value& v, const Value& p) {
    return halved((v[0] & 1) != 0 ? add(v, p) : v);
}

bool is_at_most_one(const Value& v) {
    return (v[0] >> 1 | v[1] | v[2] | v[3] | v[4]) == 0;
}

using Product = std::array<std::uint64_t, 10>;

/// As in the hardware: a 256 x 256 product, and the terms of the operands' top bits.
inline Product product(const Value& a, const Value& b) {
    Product limbs;
    if ((b[4] & 1) != 0) {
        mpn_mul_n(limbs.data(), a.data(), Value{b[0], b[1], b[2], b[3], 1}.data(), 5);
    } else if (a[4] != 0) {
        mpn_mul(limbs.data(), a.data(), 5, b.data(), 4);
    } else {
        mpn_mul_n(limbs.data(), a.data(), b.data(), 4);
        limbs[8] = 0;
    }
    return limbs;
}

}  // namespace

bool is_less(const Value& a, const Value& b) {
    return is_negative(subtract(a, b));
}

Modulus::Modulus(const U256& prime) : p(to_value(prime)), half(halved_mod(Value{1}, p)) {
    const std::array<std::uint64_t, 9> two_to_512{0, 0, 0, 0, 0, 0, 0, 0, 1};
    std::array<std::uint64_t, 6> quotient{};
    U256 remainder;
    mpn_tdiv_qr(quotient.data(), remainder.limbs.data(), 0, two_to_512.data(), 9, p.data(), 4);
    u = {quotient[0], quotient[1], quotient[2], quotient[3], quotient[4]};
}

Value product_low(const Value& a, const Value& b) {
    Product x;
    mpn_mul_n(x.data(), a.data(), b.data(), 4);
    return {x[0], x[1], x[2], x[3], (x[4] + a[4] * b[0] + a[0] * (b[4] & 1)) & kTopLimbMask};
}

Value product_from_bit_254(const Value& a, const Value& b) {
    const Product x = product(a, b);
    return {x[3] >> 62 | x[4] << 2, x[4] >> 62 | x[5] << 2, x[5] >> 62 | x[6] << 2, x[6] >> 62 | x[7] << 2,
            x[7] >> 62};
}

Value product_from_bit_258(const Value& a, const Value& b) {
    const Product x = product(a, b);
    return {x[4] >> 2 | x[5] << 62, x[5] >> 2 | x[6] << 62, x[6] >> 2 | x[7] << 62, x[7] >> 2 | x[8] << 62,
            x[8] >> 2};
}

Value add_mod(const Value& a, const Value& b, const Value& p) {
    return truncated(less_p_if_possible(add(a, b), p));
}

Value sub_mod(const Value& a, const Value& b, const Value& p) {
    const Value difference = subtract(a, b);
    return truncated(is_negative(difference) ? add(difference, p) : difference);
}

Value correct(const Value& a, const Value& b, const Value& p) {
    const Value r = truncated(subtract(a, b));
    const Value reduced = subtract(r, p);
    return is_negative(reduced) ? r : less_p_if_possible(reduced, p);
}

Inverse invert(const Value& a, const Modulus& modulus) {
    const Value& p = modulus.p;
    // Throughout, x·a = u and y·a = v modulo p.
    Value u = a;
    Value v = p;
    Value x{1};
    Value y{};
    Cycles cycles = 0;
    for (; !is_at_most_one(u) && !is_at_most_one(v); ++cycles) {
        if ((u[0] & 1) == 0) {
            u = halved(u);
            x = halved_mod(x, p);
        } else if ((v[0] & 1) == 0) {
            v = halved(v);
            y = halved_mod(y, p);
        } else if (is_less(u, v)) {
            v = subtract(v, u);
            y = sub_mod(y, x, p);
        } else {
            u = subtract(u, v);
            x = sub_mod(x, y, p);
        }
    }
    return {is_at_most_one(u) ? x : y, cycles};
}

}  // namespace obu::huang
