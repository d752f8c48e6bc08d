#pragma once

#include <array>
#include <cstdint>

#include "obusim/curve.h"
#include "obusim/time.h"

namespace obu::choi {

struct TimedValue {
    U256 value;
    Cycles cycles = 0;
};

/// The three arithmetic submodules, set to one modulus M. R is 2^224 or 2^256.
class Arithmetic {
public:
    enum class Modulus { Prime, Order };

    /// The curve is P-224 or P-256.
    Arithmetic(const Curve& curve, Modulus modulus);

    const PrimeField& field() const { return field_; }
    /// 32-bit words in an operand.
    unsigned words() const { return field_.bits() / 32; }
    /// value·R, as the wired-in constants are. It takes no time.
    U256 montgomery_form(const U256& value) const { return field_.mul(value, r_); }
    const U256& r_squared() const { return r_squared_; }

    TimedValue add(const U256& x, const U256& y) const { return {field_.add(x, y), 1}; }
    TimedValue subtract(const U256& x, const U256& y) const { return {field_.sub(x, y), 1}; }
    /// x·y/R by the paper's Algorithm 1, a word product a cycle. x may be any number below R.
    TimedValue multiply(const U256& x, const U256& y) const;
    /// R²/x, so the inverse of a value in Montgomery form is in that form too. x is not zero.
    TimedValue invert(const U256& x) const;

private:
    enum class Reduction { P256, P224, General };
    using Words = std::array<std::uint32_t, 9>;

    Words reduction_words(std::uint32_t a) const;

    const PrimeField& field_;
    Reduction reduction_;
    U256 r_;
    U256 r_squared_;
    /// -1/M modulo 2^32.
    std::uint32_t n_dash_;
};

}  // namespace obu::choi
