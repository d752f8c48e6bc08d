#include "models/engines/glas/divider.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

// Every pass halves once, so the passes are the bits shifted out. As in Lehmer's GCD, a run of them is found
// from single words of u and v: the low ones tell the parities, the high ones which is larger.

namespace obu::glas {
namespace {

constexpr unsigned kWordBits = 62;
constexpr U256 kOne = U256::of(1);

/// After a run of passes, u and v are these combinations of the old ones, divided by 2^passes. A negative uu
/// means that the two have changed names.
struct Run {
    std::int64_t uu, uv, vu, vv;
    unsigned passes;
};

constexpr Run kOneSubtraction{1, -1, 0, 2, 1};

Run halvings(const U256& even) {
    const unsigned zeros = __builtin_ctzll(even.limbs[0] | std::uint64_t{1} << kWordBits);
    return {1, 0, 0, std::int64_t{1} << zeros, zeros};
}

/// Without a branch, which no processor could predict.
void swap_if(std::int64_t mask, std::int64_t& a, std::int64_t& b) {
    const std::int64_t change = (a ^ b) & mask;
    a ^= change;
    b ^= change;
}

/// For odd u > v > 1. Stops as soon as the words might mislead.
Run subtractions(const U256& u, const U256& v) {
    const unsigned dropped = std::max(u.bit_length(), kWordBits) - kWordBits;
    // Each subtraction adds less than one to the error of a high word.
    const std::int64_t doubt = dropped > 0 ? 2 * kWordBits + 4 : 1;
    auto u_high = static_cast<std::int64_t>((u >> dropped).limbs[0]);
    auto v_high = static_cast<std::int64_t>((v >> dropped).limbs[0]);
    auto u_low = static_cast<std::int64_t>(u.limbs[0]);
    auto v_low = static_cast<std::int64_t>(v.limbs[0]);
    std::int64_t uu = 1, uv = 0, vu = 0, vv = 1;
    unsigned passes = 0;
    for (;;) {
        const std::int64_t order = (u_high - v_high) >> 63;
        const unsigned zeros = __builtin_ctzll((u_low ^ v_low) | INT64_MIN);
        swap_if(order, u_high, v_high);
        if (u_high - v_high <= doubt || v_high <= doubt || passes + zeros > kWordBits) {
            return passes > 0 ? Run{uu, uv, vu, vv, passes} : kOneSubtraction;
        }
        swap_if(order, u_low, v_low);
        swap_if(order, uu, vu);
        swap_if(order, uv, vv);
        u_high = (u_high - v_high) >> zeros;
        u_low = static_cast<std::int64_t>((static_cast<std::uint64_t>(u_low) - v_low) >> zeros);
        uu -= vu;
        uv -= vv;
        vu *= std::int64_t{1} << zeros;
        vv *= std::int64_t{1} << zeros;
        passes += zeros;
    }
}

/// (a·u + b·v) / 2^shift, modulo 2^256.
U256 combine(std::int64_t a, const U256& u, std::int64_t b, const U256& v, unsigned shift = 0) {
    U256 result;
    __int128_t sum = static_cast<__int128_t>(a) * u.limbs[0] + static_cast<__int128_t>(b) * v.limbs[0];
    for (std::size_t i = 0; i < 4; ++i) {
        const auto limb = static_cast<std::uint64_t>(sum);
        sum >>= 64;
        if (i < 3) {
            sum += static_cast<__int128_t>(a) * u.limbs[i + 1] + static_cast<__int128_t>(b) * v.limbs[i + 1];
        }
        result.limbs[i] = limb >> shift | (static_cast<std::uint64_t>(sum) << 1) << (63 - shift);
    }
    return result;
}

/// value · 2^passes = ±factor · x, modulo the modulus. The two sides have opposite signs, so the factors only
/// grow, and they stay below the modulus. Their halvings are left to the end.
struct Side {
    U256 value;
    U256 factor;
    bool is_negative;
};

void apply(const Run& run, Side& u, Side& v) {
    const bool renamed = run.uu < 0;
    const Side next_u{combine(run.uu, u.value, run.uv, v.value, run.passes),
                      combine(std::abs(run.uu), u.factor, std::abs(run.uv), v.factor),
                      u.is_negative != renamed};
    v = {combine(run.vu, u.value, run.vv, v.value, run.passes),
         combine(std::abs(run.vu), u.factor, std::abs(run.vv), v.factor), v.is_negative != renamed};
    u = next_u;
}

}  // namespace

Quotient binary_divide(const PrimeField& field, const U256& y, const U256& x) {
    Side u{x, kOne, false};
    Side v{field.modulus(), {}, true};
    unsigned passes = 0;
    while (u.value != kOne && v.value != kOne) {
        if (u.value.is_zero()) {
            throw std::invalid_argument("the divider would never end on this divisor");
        }
        if (u.value.bit(0) && u.value < v.value) {
            std::swap(u, v);
        }
        const Run run = u.value.bit(0) ? subtractions(u.value, v.value) : halvings(u.value);
        apply(run, u, v);
        passes += run.passes;
    }
    const Side& one = u.value == kOne ? u : v;
    const U256 magnitude = field.montgomery_mul(y, one.factor, passes);
    return {one.is_negative ? field.negate(magnitude) : magnitude, passes};
}

}  // namespace obu::glas
