#pragma once

#include <array>
#include <cstdint>

#include "obusim/number.h"
#include "obusim/time.h"

namespace obu::huang {

/// The 258 bits of a register, least significant limb first.
using Value = std::array<std::uint64_t, 5>;

inline Value to_value(const U256& n) {
    return {n.limbs[0], n.limbs[1], n.limbs[2], n.limbs[3], 0};
}

inline U256 to_number(const Value& v) {
    return {{v[0], v[1], v[2], v[3]}};
}

inline bool is_zero(const Value& v) {
    return (v[0] | v[1] | v[2] | v[3] | v[4]) == 0;
}

bool is_less(const Value& a, const Value& b);

/// A prime above 2^255, with its constants.
struct Modulus {
    explicit Modulus(const U256& prime);

    Value p;
    /// Barrett's floor(2^512 / p).
    Value u{};
    Value half{};
};

// The multiplier is 258 x 257 bits: it ignores the top bit of `b`.
Value product_low(const Value& a, const Value& b);
Value product_from_bit_254(const Value& a, const Value& b);
Value product_from_bit_258(const Value& a, const Value& b);

Value add_mod(const Value& a, const Value& b, const Value& p);
Value sub_mod(const Value& a, const Value& b, const Value& p);
/// Barrett's last step.
Value correct(const Value& a, const Value& b, const Value& p);

struct Inverse {
    Value value;
    Cycles cycles;
};

/// The iteration unit: binary extended Euclid, one shift or one subtraction a cycle.
Inverse invert(const Value& a, const Modulus& modulus);

}  // namespace obu::huang
