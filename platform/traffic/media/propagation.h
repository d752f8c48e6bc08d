#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "obusim/random.h"

namespace obu {

/// Also turns dBm into milliwatts.
inline double from_db(double decibels) {
    return std::pow(10, decibels / 10);
}

inline double to_db(double ratio) {
    return 10 * std::log10(ratio);
}

/// Thermal noise and the receiver's own, in a whole channel of 10 MHz.
inline constexpr double kNoiseDbm = -95;

/// The power that one radio receives from another: WINNER+ B1 path loss in line of sight, and log-normal
/// shadowing that is new for each frame and listener.
class Propagation {
public:
    struct Params {
        double carrier_ghz = 0;
        /// A weaker frame is neither sensed nor received.
        double threshold_dbm = 0;
        double power_dbm = 0;
        double antenna_height_m = 0;
        /// Each loss is met at this multiple of its usual distance. With 0, a frame arrives everywhere as it
        /// does beside its sender.
        double stretch = 1;
    };

    static constexpr double kShadowingDb = 3;

    explicit Propagation(const Params& params);

    double threshold_mw() const { return threshold_mw_; }
    /// Before shadowing.
    double median_mw(double distance_m) const { return power_mw_ * gain(distance_m * shrink_); }
    /// Over all shadowing.
    double mean_mw(double distance_m) const { return median_mw(distance_m) * mean_shadowing_; }
    /// `frame` is a random number of the frame's own. Asking again gives the same answer, so a listener need
    /// not be followed while it has nothing to send.
    double received_mw(double distance_m, std::uint64_t frame, std::uint64_t listener) const {
        return median_mw(distance_m) * shadowing_[scramble(frame + listener) % shadowing_.size()];
    }

    /// The chance that a frame from this far exceeds the threshold.
    double sensed_share(double distance_m) const;
    /// Where the median lies four deviations of the shadowing below the threshold; 0 if it never falls.
    double horizon_m() const;

private:
    double gain(double distance_m) const {
        constexpr double kNearestM = 3;
        const double d = std::max(distance_m, kNearestM);
        const double inverse_square = 1 / (d * d);
        const double in_free_space = free_space_gain_ * inverse_square;
        if (d >= breakpoint_m_) {
            return std::min(in_free_space, far_gain_ * inverse_square * inverse_square);
        }
        return d <= free_space_until_m_ ? in_free_space : near_gain_ * std::pow(d, -kNearExponent);
    }

    static constexpr double kNearExponent = 2.27;

    // The three laws, each at 1 m.
    double free_space_gain_;
    double near_gain_;
    double far_gain_;
    double free_space_until_m_;
    double breakpoint_m_;

    double threshold_mw_;
    double power_mw_;
    double shrink_;
    /// Equally likely factors, which spare a logarithm and a power for each link.
    std::array<float, 4096> shadowing_{};
    double mean_shadowing_ = 0;
};

/// A receiver's error rates at evenly spaced signal levels, joined by straight lines.
template <std::size_t kPoints>
struct ErrorCurve {
    double first_db;
    double step_db;
    std::array<double, kPoints> rates;

    double at(double level_db) const {
        const double place = std::clamp((level_db - first_db) / step_db, 0.0, kPoints - 1.0);
        const std::size_t below = std::min(static_cast<std::size_t>(place), kPoints - 2);
        return rates[below] + (rates[below + 1] - rates[below]) * (place - static_cast<double>(below));
    }
};

}  // namespace obu
