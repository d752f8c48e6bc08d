#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "obusim/time.h"

namespace obu {

/// Durations in bounded memory. The mean and the maximum are exact; a quantile is within 0.1%.
class Histogram {
public:
    struct Bin {
        SimTime from;
        SimTime to;
        std::uint64_t count;
    };

    /// The duration must not be negative.
    void add(SimTime duration);

    std::uint64_t count() const { return count_; }
    std::optional<double> mean_ms() const;
    std::optional<double> max_ms() const;
    /// The smallest sample that `percent` of all samples do not exceed.
    std::optional<double> percentile_ms(unsigned percent) const;
    /// The bins that are not empty, in order, 32 to an octave.
    std::vector<Bin> coarse_bins() const;

private:
    static constexpr unsigned kPrecisionBits = 9;
    static constexpr std::size_t kBinsPerOctave = std::size_t{1} << kPrecisionBits;

    static Bin bounds(std::size_t octave, std::size_t first, std::size_t bins);

    /// An octave takes memory once it has a sample.
    std::array<std::vector<std::uint64_t>, 64 - kPrecisionBits> octaves_;
    std::uint64_t count_ = 0;
    __int128_t sum_ = 0;
    SimTime min_ = SimTime::max();
    SimTime max_{};
};

}  // namespace obu
