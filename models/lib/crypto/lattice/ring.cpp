#include "models/lib/crypto/lattice/ring.h"

#include <algorithm>

namespace obu::lattice {
namespace {

/// Of a number below 2q. If q is too much, the difference wraps round and is the larger.
std::uint32_t below_modulus(std::uint32_t value, std::uint32_t q) {
    return std::min(value, value - q);
}

std::uint32_t halved(std::uint32_t value, std::uint32_t q) {
    return (value + (value & 1) * q) / 2;
}

}  // namespace

Ring::Ring(std::uint32_t q, unsigned layers, std::uint32_t root)
    : q_(q), layers_(layers), reciprocal_(~std::uint64_t{0} / q) {
    std::vector<std::uint32_t> powers{1};
    while (powers.size() <= 2 * n()) {
        powers.push_back(static_cast<std::uint32_t>(std::uint64_t{powers.back()} * root % q));
    }
    const auto twiddle = [q](std::uint32_t value) {
        return Twiddle{value, static_cast<std::uint32_t>((std::uint64_t{value} << 32) / q)};
    };
    for (std::size_t index = 0; index < n(); ++index) {
        std::size_t reversed = 0;
        for (unsigned bit = 0; bit < layers; ++bit) {
            reversed = reversed << 1 | (index >> bit & 1);
        }
        forward_.push_back(twiddle(powers[reversed]));
        inverse_.push_back(twiddle(halved(powers[2 * n() - reversed], q)));
    }
}

std::uint32_t Ring::times(std::uint32_t value, Twiddle factor, std::uint32_t q) {
    const auto quotient = static_cast<std::uint32_t>(std::uint64_t{value} * factor.quotient >> 32);
    return below_modulus(value * factor.value - quotient * q, q);
}

void Ring::forward_layer(Poly& poly, unsigned layer) const {
    const std::uint32_t q = q_;
    const std::size_t groups = std::size_t{1} << layer, span = n() / groups / 2;
    for (std::size_t group = 0; group < groups; ++group) {
        const Twiddle twiddle = forward_[groups + group];
        std::uint32_t* const pairs = &poly[2 * span * group];
        for (std::size_t i = 0; i < span; ++i) {
            const std::uint32_t a = pairs[i], b = times(pairs[i + span], twiddle, q);
            pairs[i] = below_modulus(a + b, q);
            pairs[i + span] = below_modulus(a + q - b, q);
        }
    }
}

void Ring::inverse_layer(Poly& poly, unsigned layer) const {
    const std::uint32_t q = q_;
    const std::size_t groups = std::size_t{1} << layer, span = n() / groups / 2;
    for (std::size_t group = 0; group < groups; ++group) {
        const Twiddle twiddle = inverse_[groups + group];
        std::uint32_t* const pairs = &poly[2 * span * group];
        for (std::size_t i = 0; i < span; ++i) {
            const std::uint32_t a = pairs[i], b = pairs[i + span];
            pairs[i] = halved(below_modulus(a + b, q), q);
            pairs[i + span] = times(a + q - b, twiddle, q);
        }
    }
}

Poly Ring::transform(Poly poly) const {
    for (unsigned layer = 0; layer < layers_; ++layer) {
        forward_layer(poly, layer);
    }
    return poly;
}

Poly Ring::inverse(Poly poly) const {
    for (unsigned layer = layers_; layer-- > 0;) {
        inverse_layer(poly, layer);
    }
    return poly;
}

Poly Ring::add(Poly a, const Poly& b) const {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(),
                   [q = q_](std::uint32_t x, std::uint32_t y) { return below_modulus(x + y, q); });
    return a;
}

Poly Ring::subtract(Poly a, const Poly& b) const {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(),
                   [q = q_](std::uint32_t x, std::uint32_t y) { return below_modulus(x + q - y, q); });
    return a;
}

Poly Ring::multiply(Poly a, const Poly& b) const {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(),
                   [q = q_, r = reciprocal_](std::uint64_t x, std::uint64_t y) {
                       const auto quotient =
                           static_cast<std::uint64_t>(static_cast<__uint128_t>(x * y) * r >> 64);
                       return below_modulus(static_cast<std::uint32_t>(x * y - quotient * q), q);
                   });
    return a;
}

std::uint32_t Ring::norm(const Poly& poly) const {
    std::uint32_t largest = 0;
    for (const std::uint32_t value : poly) {
        largest = std::max(largest, std::min(value, q_ - value));
    }
    return largest;
}

}  // namespace obu::lattice
