#pragma once

#include <array>
#include <vector>

#include "obusim/number.h"
#include "obusim/time.h"

namespace obu {

/// A Galois shift register. Each cycle multiplies its content by x, modulo x^bits + taps.
class Lfsr {
public:
    /// The registers of Glas et al. The printed polynomials are not primitive; these are the nearest that
    /// are.
    static Lfsr of_256_bits(const U256& seed);
    static Lfsr of_224_bits(const U256& seed);

    const U256& content() const { return content_; }
    void step() { content_ = times_x(content_); }
    /// The same as that many steps, in time that grows with the logarithm.
    void jump(Cycles cycles);

private:
    Lfsr(unsigned bits, const std::array<unsigned, 4>& taps, const U256& seed);

    U256 times_x(U256 value) const;
    U256 multiply(const U256& a, const U256& b) const;

    unsigned bits_;
    U256 taps_;
    U256 content_;
    /// x^(2^i), as far as it has been needed.
    std::vector<U256> powers_;
};

}  // namespace obu
