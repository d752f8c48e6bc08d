#include "models/engines/choi/inverter.h"

#include <gmp.h>

#include <algorithm>
#include <stdexcept>

// As in Lehmer's GCD, a run of passes is found from single words of u and v: the low ones tell the zeros and
// the sign, the high ones which is larger. The run is then applied to u and v, and to their cofactors r and
// s. Which of the two is called u makes no difference.

namespace obu::choi {
namespace {

using Limb = std::uint64_t;
/// In two's complement.
using Sum = std::array<Limb, 5>;

constexpr unsigned kMostHalvings = 62;
constexpr U256 kOne = U256::of(1);

struct Factors {
    std::int64_t of_u;
    std::int64_t of_v;
};

/// After a run, u and v are these combinations of the old ones, divided by 2^halvings.
struct Run {
    Factors u;
    Factors v;
    unsigned halvings;
    unsigned passes;
};

/// 1 if four divides the sum of two odd numbers, -1 if it divides their difference.
std::int64_t sign_for(Limb u, Limb v) {
    return static_cast<std::int64_t>((u ^ v) & 2) - 1;
}

/// More zeros than fit a run are cut after an even number, so the passes add up.
Run strip_zeros(const U256& even) {
    const unsigned zeros = __builtin_ctzll(even.limbs[0] | Limb{1} << kMostHalvings);
    return {{1, 0}, {0, std::int64_t{1} << zeros}, zeros, (zeros + 1) / 2};
}

/// Without a branch, which no processor could predict.
template <typename Word>
void swap_if(std::int64_t mask, Word& a, Word& b) {
    const Word change = (a ^ b) & mask;
    a ^= change;
    b ^= change;
}

/// For odd u > v > 1. Stops as soon as the words might mislead, but makes at least one pass.
Run sums_and_differences(const U256& u, const U256& v) {
    const unsigned dropped = std::max(u.bit_length(), kMostHalvings) - kMostHalvings;
    // A high word's error stays below 2: a pass adds two errors, quarters them, and rounds.
    const std::int64_t doubt = dropped > 0 ? 4 : 1;
    auto u_high = static_cast<std::int64_t>((u >> dropped).limbs[0]);
    auto v_high = static_cast<std::int64_t>((v >> dropped).limbs[0]);
    Limb u_low = u.limbs[0];
    Limb v_low = v.limbs[0];
    Run run{{1, 0}, {0, 1}, 0, 0};
    for (;;) {
        const std::int64_t order = (u_high - v_high) >> 63;
        const std::int64_t sign = sign_for(u_low, v_low);
        const unsigned zeros = __builtin_ctzll((u_low + sign * v_low) | Limb{1} << 63);
        swap_if(order, u_high, v_high);
        if (u_high - v_high <= doubt || v_high <= doubt || run.halvings + zeros > kMostHalvings) {
            return run.passes > 0 ? run : Run{{1, sign}, {0, 4}, 2, 1};
        }
        swap_if(order, u_low, v_low);
        swap_if(order, run.u.of_u, run.v.of_u);
        swap_if(order, run.u.of_v, run.v.of_v);
        const std::int64_t scale = std::int64_t{1} << zeros;
        u_high = (u_high + sign * v_high) >> zeros;
        u_low = (u_low + sign * v_low) >> zeros;
        run = {{run.u.of_u + sign * run.v.of_u, run.u.of_v + sign * run.v.of_v},
               {run.v.of_u * scale, run.v.of_v * scale},
               run.halvings + zeros,
               run.passes + (zeros + 1) / 2};
    }
}

Sum weighted_sum(Factors factors, const U256& u, const U256& v) {
    Sum sum;
    __int128_t carry = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        carry += __int128_t{factors.of_u} * u.limbs[i] + __int128_t{factors.of_v} * v.limbs[i];
        sum[i] = static_cast<Limb>(carry);
        carry >>= 64;
    }
    sum[4] = static_cast<Limb>(carry);
    return sum;
}

/// Modulo 2^256. `count` is at least 1.
U256 halved(const Sum& sum, unsigned count) {
    U256 result;
    for (std::size_t i = 0; i < 4; ++i) {
        result.limbs[i] = sum[i] >> count | sum[i + 1] << (64 - count);
    }
    return result;
}

/// The sum lies within 2^count times the modulus of zero.
U256 halved_modulo(const PrimeField& field, Sum sum, unsigned count) {
    const Limb* modulus = field.modulus().limbs.data();
    const Limb multiple = (sum[0] * field.negated_inverse()) & ((Limb{1} << count) - 1);
    sum[4] += mpn_addmul_1(sum.data(), modulus, 4, multiple);
    U256 result = halved(sum, count);
    const std::int64_t top = static_cast<std::int64_t>(sum[4]) >> count;
    if (top < 0) {
        mpn_add_n(result.limbs.data(), result.limbs.data(), modulus, 4);
    } else if (top > 0 || !(result < field.modulus())) {
        mpn_sub_n(result.limbs.data(), result.limbs.data(), modulus, 4);
    }
    return result;
}

}  // namespace

Quotient binary_divide(const PrimeField& field, const U256& y, const U256& x) {
    U256 u = x;
    U256 v = field.modulus();
    U256 r = y;
    U256 s;
    unsigned passes = 0;
    while (u != kOne && v != kOne) {
        if (u.is_zero()) {
            throw std::invalid_argument("the inverter would never end on this divisor");
        }
        if (u.bit(0) && u < v) {
            std::swap(u, v);
            std::swap(r, s);
        }
        const Run run = u.bit(0) ? sums_and_differences(u, v) : strip_zeros(u);
        const Sum next_u = weighted_sum(run.u, u, v);
        const Sum next_r = weighted_sum(run.u, r, s);
        v = halved(weighted_sum(run.v, u, v), run.halvings);
        s = halved_modulo(field, weighted_sum(run.v, r, s), run.halvings);
        u = halved(next_u, run.halvings);
        r = halved_modulo(field, next_r, run.halvings);
        passes += run.passes;
    }
    return {u == kOne ? r : s, passes};
}

}  // namespace obu::choi
