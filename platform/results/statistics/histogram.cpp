#include "platform/results/statistics/histogram.h"

#include <algorithm>
#include <numeric>

namespace obu {

// Octave 0 holds the values below kBinsPerOctave, one to a bin. Octave n starts at kBinsPerOctave << (n - 1).
Histogram::Bin Histogram::bounds(std::size_t octave, std::size_t first, std::size_t bins) {
    const auto edge = [octave](std::uint64_t bin) {
        const std::uint64_t value = octave == 0 ? bin : (kBinsPerOctave + bin) << (octave - 1);
        return SimTime(std::min<std::uint64_t>(value, SimTime::max().count()));
    };
    return {edge(first), edge(first + bins), 0};
}

void Histogram::add(SimTime duration) {
    const auto value = static_cast<std::uint64_t>(duration.count());
    const std::size_t octave = value < kBinsPerOctave ? 0 : 64 - __builtin_clzll(value) - kPrecisionBits;
    auto& bins = octaves_[octave];
    if (bins.empty()) {
        bins.resize(kBinsPerOctave);
    }
    ++bins[octave == 0 ? value : (value >> (octave - 1)) - kBinsPerOctave];
    ++count_;
    sum_ += duration.count();
    min_ = std::min(min_, duration);
    max_ = std::max(max_, duration);
}

std::optional<double> Histogram::mean_ms() const {
    if (count_ == 0) {
        return std::nullopt;
    }
    return static_cast<double>(sum_) / static_cast<double>(count_) / 1e9;
}

std::optional<double> Histogram::max_ms() const {
    return count_ == 0 ? std::nullopt : std::optional(to_milliseconds(max_));
}

std::optional<double> Histogram::percentile_ms(unsigned percent) const {
    const std::uint64_t rank = std::max<std::uint64_t>(1, (count_ * percent + 99) / 100);
    if (rank >= count_) {
        return max_ms();
    }
    std::uint64_t seen = 0;
    for (std::size_t octave = 0; octave < octaves_.size(); ++octave) {
        for (std::size_t index = 0; index < octaves_[octave].size(); ++index) {
            seen += octaves_[octave][index];
            if (seen >= rank) {
                const Bin bin = bounds(octave, index, 1);
                return to_milliseconds(std::clamp(bin.from + (bin.to - bin.from) / 2, min_, max_));
            }
        }
    }
    return max_ms();
}

std::vector<Histogram::Bin> Histogram::coarse_bins() const {
    constexpr std::size_t kMerged = kBinsPerOctave / 32;
    std::vector<Bin> result;
    for (std::size_t octave = 0; octave < octaves_.size(); ++octave) {
        const auto& bins = octaves_[octave];
        for (std::size_t first = 0; first < bins.size(); first += kMerged) {
            Bin bin = bounds(octave, first, kMerged);
            bin.count = std::accumulate(bins.data() + first, bins.data() + first + kMerged, std::uint64_t{0});
            if (bin.count > 0) {
                result.push_back(bin);
            }
        }
    }
    return result;
}

}  // namespace obu
