#include "models/engines/vliegen/arithmetic.h"

#include <gmp.h>

namespace obu::vliegen {

void ArithmeticUnits::load_modulus(const Value& p) {
    p_ = p;
    mpn_lshift(twice_p_.data(), p.data(), 5, 1);
}

Value ArithmeticUnits::multiply(const Value& x, const Value& y) const {
    // Only one m below R makes x·y + m·p a multiple of R, so finding it in limbs rather than digits changes
    // nothing: four whole limbs, and then w bits.
    std::array<std::uint64_t, 10> t;
    mpn_mul_n(t.data(), x.data(), y.data(), 5);
    const std::uint64_t digit_mask = ~std::uint64_t{0} >> (64 - word_bits_);
    std::uint64_t carry = 0;
    for (std::size_t i = 0; i < 5; ++i) {
        const std::uint64_t m = t[i] * p_dash_ & (i < 4 ? ~std::uint64_t{0} : digit_mask);
        const __uint128_t top = __uint128_t{mpn_addmul_1(&t[i], p_.data(), 4, m)} + t[i + 4] + carry;
        t[i + 4] = static_cast<std::uint64_t>(top);
        carry = static_cast<std::uint64_t>(top >> 64);
    }
    t[9] += carry;

    Value result;
    for (std::size_t i = 0; i < 5; ++i) {
        result[i] = static_cast<std::uint64_t>((__uint128_t{t[i + 5]} << 64 | t[i + 4]) >> word_bits_);
    }
    return result;
}

Value ArithmeticUnits::add(const Value& x, const Value& y) const {
    Value sum;
    Value corrected;
    mpn_add_n(sum.data(), x.data(), y.data(), 5);
    return mpn_sub_n(corrected.data(), sum.data(), twice_p_.data(), 5) != 0 ? sum : corrected;
}

Value ArithmeticUnits::subtract(const Value& x, const Value& y) const {
    Value difference;
    if (mpn_sub_n(difference.data(), x.data(), y.data(), 5) != 0) {
        mpn_add_n(difference.data(), difference.data(), twice_p_.data(), 5);
    }
    return difference;
}

}  // namespace obu::vliegen
