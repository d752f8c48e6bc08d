#pragma once

#include <array>
#include <cstdint>

#include "obusim/number.h"
#include "obusim/time.h"

namespace obu::vliegen {

/// A word of the work memory, least significant limb first. It has 256 + w bits, but stays below 2^257.
using Value = std::array<std::uint64_t, 5>;

inline Value to_value(const U256& n) {
    return {n.limbs[0], n.limbs[1], n.limbs[2], n.limbs[3], 0};
}

inline U256 to_number(const Value& v) {
    return {{v[0], v[1], v[2], v[3]}};
}

/// The multiplier (MM) and the adder (MAS), which work on digits of w bits. As Walter proposed, operands
/// have one digit more than the 256-bit modulus and stay below twice it, so no product needs a final
/// subtraction.
class ArithmeticUnits {
public:
    explicit ArithmeticUnits(unsigned word_bits) : word_bits_(word_bits), digits_(256 / word_bits + 1) {}

    void load_modulus(const Value& p);
    /// -1/p modulo 2^64. The hardware takes its low digit.
    void load_negated_inverse(const Value& p_dash) { p_dash_ = p_dash[0]; }

    /// x·y / R with R = 2^(256 + w): the very number that CIOS gives digit by digit.
    Value multiply(const Value& x, const Value& y) const;
    Value add(const Value& x, const Value& y) const;
    Value subtract(const Value& x, const Value& y) const;
    bool is_zero(const Value& x) const { return x == Value{} || x == p_; }

    /// For each digit of y: a row of products, its carry, the quotient digit, a row of reduction, its carry.
    Cycles multiplier_cycles() const { return digits_ * (digits_ + 1 + 1 + digits_ + 1); }
    /// Always two passes, the sum and its correction by 2p, each with a cycle for its carry.
    Cycles adder_cycles() const { return 2 * (digits_ + 1); }

private:
    unsigned word_bits_;
    Cycles digits_;
    Value p_{};
    Value twice_p_{};
    std::uint64_t p_dash_ = 0;
};

}  // namespace obu::vliegen
