#include "models/engines/choi/arithmetic.h"

#include "models/engines/choi/inverter.h"

namespace obu::choi {
namespace {

using Word = std::uint32_t;
using Wide = __uint128_t;

constexpr Cycles kStartAndEnd = 2;
constexpr Cycles kPipelineFill = 1;

Word word_of(const U256& number, unsigned index) {
    return static_cast<Word>(number.limbs[index / 2] >> (32 * (index % 2)));
}

constexpr std::uint64_t join(Word high, Word low) {
    return std::uint64_t{high} << 32 | low;
}

/// The 32 × 32 multiplier and the adders behind it.
struct MultiplyAccumulate {
    Word carry = 0;
    Cycles cycles = 0;

    /// {carry, high, low} = x·y + sum + {carry, extra}.
    void operator()(Word& high, Word& low, Word x, Word y, std::uint64_t sum, Word extra = 0) {
        const Wide total = Wide{std::uint64_t{x} * y} + sum + join(carry, extra);
        low = static_cast<Word>(total);
        high = static_cast<Word>(total >> 32);
        carry = static_cast<Word>(total >> 64);
        ++cycles;
    }
};

}  // namespace

Arithmetic::Arithmetic(const Curve& curve, Modulus modulus)
    : field_(modulus == Modulus::Prime ? curve.mod_p : curve.mod_n),
      reduction_(modulus == Modulus::Order   ? Reduction::General
                 : curve.id == CurveId::P256 ? Reduction::P256
                                             : Reduction::P224),
      r_(field_.pow(U256::of(2), U256::of(field_.bits()))),
      r_squared_(field_.mul(r_, r_)),
      n_dash_(static_cast<Word>(field_.negated_inverse())) {}

/// Table V: the words of A + q·M for the Montgomery quotient q. For the order, only the lowest word's carry.
Arithmetic::Words Arithmetic::reduction_words(Word a) const {
    constexpr Word kOnes = ~Word{0};
    if (a == 0) {
        return {};
    }
    switch (reduction_) {
        case Reduction::P256:
            return {0, 0, 0, a, 0, 0, a, ~a + 1, a - 1};
        case Reduction::P224:
            return {0, 1, 0, a, kOnes, kOnes, kOnes, ~a};
        case Reduction::General:
            break;
    }
    return {0, 1};
}

TimedValue Arithmetic::multiply(const U256& x, const U256& y) const {
    const unsigned w = words();
    const U256& m = field_.modulus();
    MultiplyAccumulate mac;
    Words s{};
    Word top_bit = 0;
    Cycles stalls = 0;
    for (unsigned i = 0; i < w; ++i) {
        const Word y_i = word_of(y, i);
        Word a = 0;
        mac.carry = 0;
        mac(s[1], a, word_of(x, 0), y_i, join(s[1], s[0]));
        const Words r = reduction_words(a);
        for (unsigned j = 1; j + 1 < w; ++j) {
            mac(s[j + 1], s[j - 1], word_of(x, j), y_i, join(s[j + 1], s[j]), r[j]);
        }
        mac.carry += top_bit;
        mac(s[w - 1], s[w - 2], word_of(x, w - 1), y_i, join(r[w], s[w - 1]), r[w - 1]);
        top_bit = mac.carry;
        if (reduction_ == Reduction::General) {
            Word quotient = 0;
            Word unused = 0;
            mac.carry = 0;
            mac(unused, quotient, a, n_dash_, 0);
            // The quotient must leave the pipeline before the next product can use it.
            ++stalls;
            mac(s[0], unused, word_of(m, 0), quotient, join(s[0], 0));
            for (unsigned j = 1; j < w; ++j) {
                mac(s[j], s[j - 1], word_of(m, j), quotient, join(s[j], s[j - 1]));
            }
            top_bit += mac.carry;
        }
    }
    // The end cycle brings {top_bit, S}, which is less than 2M, below M.
    const U256 low =
        field_.reduce({{join(s[1], s[0]), join(s[3], s[2]), join(s[5], s[4]), join(s[7], s[6])}});
    return {top_bit != 0 ? field_.add(low, r_) : low, kStartAndEnd + kPipelineFill + mac.cycles + stalls};
}

TimedValue Arithmetic::invert(const U256& x) const {
    const Quotient quotient = binary_divide(field_, r_squared_, x);
    return {quotient.value, kStartAndEnd + quotient.passes};
}

}  // namespace obu::choi
