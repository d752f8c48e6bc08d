#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

namespace obu {

/// SplitMix64's finaliser: every input bit affects every output bit.
constexpr std::uint64_t scramble(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31);
}

/// Random numbers for one purpose (SplitMix64), the same with every standard library.
class RandomStream {
public:
    RandomStream(std::uint64_t seed, std::string_view purpose, std::uint64_t index = 0)
        : state_(scramble(scramble(seed + kStep) + index)) {
        for (const char c : purpose) {
            state_ = scramble(state_ + kStep + static_cast<unsigned char>(c));
        }
    }

    std::uint64_t next() { return scramble(state_ += kStep); }
    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    /// In [0, bound).
    std::uint64_t below(std::uint64_t bound) {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
    }
    bool chance(double probability) { return uniform() < probability; }
    double exponential(double mean) { return -mean * std::log1p(-uniform()); }
    /// Mean 0, standard deviation 1.
    double normal() {
        const double radius = std::sqrt(exponential(2));
        return radius * std::cos(uniform(0, 2 * M_PI));
    }

private:
    static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15ULL;
    std::uint64_t state_;
};

}  // namespace obu
