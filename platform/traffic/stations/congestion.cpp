#include "platform/traffic/stations/congestion.h"

#include <algorithm>

namespace obu {
namespace {

// ETSI TS 102 687, the adaptive approach.
constexpr double kTargetBusyRatio = 0.68;
constexpr double kAlpha = 0.016;
constexpr double kBeta = 0.0012;
constexpr double kLargestRise = 0.0005;
constexpr double kLargestFall = 0.00025;
constexpr double kLeastDutyCycle = 0.0006;
constexpr double kMostDutyCycle = 0.03;
constexpr double kEtsiLongestS = 1;

// SAE J2945/1.
constexpr double kDensityCoefficient = 25;
constexpr double kSaeShortestS = 0.1;
constexpr double kSaeLongestS = 0.6;

/// The weight of a new sample in a running mean.
constexpr double kSmoothing = 0.1;

}  // namespace

CongestionControl::CongestionControl(const TrafficParams& params, const Channel& channel)
    : profile_(params.congestion_control ? params.profile : Profile::Paper),
      channel_(channel),
      channels_(params.channel.count) {}

void CongestionControl::start(const std::function<AirLoad(SimTime)>& load_at, std::size_t in_density_range) {
    density_ = static_cast<double>(in_density_range);
    if (profile_ != Profile::Etsi) {
        return;
    }
    // The longer the senders wait, the shorter the wait that their load calls for: bisection finds where the
    // two meet.
    SimTime too_short{};
    SimTime long_enough = from_seconds(kEtsiLongestS);
    while (long_enough - too_short > std::chrono::microseconds(1)) {
        const SimTime tried = (too_short + long_enough) / 2;
        const AirLoad load = load_at(tried);
        frame_s_ = load.frames_per_s > 0 ? load.busy / load.frames_per_s : 0;
        busy_ratio_ = std::min(1.0, load.busy / channels_);
        duty_cycle_ =
            std::clamp(kBeta * (kTargetBusyRatio - busy_ratio_) / kAlpha, kLeastDutyCycle, kMostDutyCycle);
        (least_interval() > tried ? too_short : long_enough) = tried;
    }
    // Where the load falls in a step, the last try may lie on either side of it.
    if (frame_s_ > 0 && long_enough < from_seconds(kEtsiLongestS)) {
        duty_cycle_ = std::clamp(frame_s_ / to_seconds(long_enough), kLeastDutyCycle, kMostDutyCycle);
    }
}

void CongestionControl::update(std::size_t in_density_range) {
    density_ += kSmoothing * (static_cast<double>(in_density_range) - density_);

    const double busy_s = to_seconds(channel_.total_airtime() - airtime_seen_);
    const auto frames = static_cast<double>(channel_.total_frames() - frames_seen_);
    airtime_seen_ = channel_.total_airtime();
    frames_seen_ = channel_.total_frames();
    if (frames > 0) {
        frame_s_ += kSmoothing * (busy_s / frames - frame_s_);
    }
    busy_ratio_ = (busy_ratio_ + std::min(1.0, busy_s / to_seconds(kUpdateInterval) / channels_)) / 2;
    const double step = std::clamp(kBeta * (kTargetBusyRatio - busy_ratio_), -kLargestFall, kLargestRise);
    duty_cycle_ = std::clamp((1 - kAlpha) * duty_cycle_ + step, kLeastDutyCycle, kMostDutyCycle);
}

SimTime CongestionControl::least_interval() const {
    if (profile_ == Profile::Etsi) {
        return from_seconds(std::min(frame_s_ / duty_cycle_, kEtsiLongestS));
    }
    if (profile_ == Profile::Sae && density_ > kDensityCoefficient) {
        return from_seconds(std::min(kSaeShortestS * density_ / kDensityCoefficient, kSaeLongestS));
    }
    return {};
}

}  // namespace obu
