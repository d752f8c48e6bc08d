#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace obu::lattice {

/// Coefficients in [0, q), the constant one first.
using Poly = std::vector<std::uint32_t>;

/// Polynomials modulo x^n + 1 and a prime q below 2^23, with their number-theoretic transform.
class Ring {
public:
    /// `root` has the order 2n, and n is 2^layers.
    Ring(std::uint32_t q, unsigned layers, std::uint32_t root);

    std::uint32_t q() const { return q_; }
    std::size_t n() const { return std::size_t{1} << layers_; }
    unsigned layers() const { return layers_; }

    /// Of a number in (−q, q).
    std::uint32_t residue(std::int32_t value) const {
        return static_cast<std::uint32_t>(value) + (value < 0 ? q_ : 0);
    }
    /// In (−q/2, q/2).
    std::int32_t centred(std::uint32_t value) const {
        return static_cast<std::int32_t>(value - (value > q_ / 2 ? q_ : 0));
    }

    /// One layer of n/2 butterflies. The transform runs layer 0 first, and its inverse last.
    void forward_layer(Poly& poly, unsigned layer) const;
    /// Each butterfly halves its results, so no scaling by 1/n follows.
    void inverse_layer(Poly& poly, unsigned layer) const;
    Poly transform(Poly poly) const;
    Poly inverse(Poly poly) const;

    // Coefficient by coefficient.
    Poly add(Poly a, const Poly& b) const;
    Poly subtract(Poly a, const Poly& b) const;
    Poly multiply(Poly a, const Poly& b) const;

    /// The largest magnitude of a centred coefficient.
    std::uint32_t norm(const Poly& poly) const;

private:
    /// A constant factor, with ⌊value · 2^32 / q⌋ for Shoup's product.
    struct Twiddle {
        std::uint32_t value;
        std::uint32_t quotient;
    };

    static std::uint32_t times(std::uint32_t value, Twiddle factor, std::uint32_t q);

    std::uint32_t q_;
    unsigned layers_;
    /// ⌊2^64 / q⌋.
    std::uint64_t reciprocal_;
    std::vector<Twiddle> forward_;
    std::vector<Twiddle> inverse_;
};

}  // namespace obu::lattice
