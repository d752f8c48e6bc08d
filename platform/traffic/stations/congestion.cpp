#include "platform/traffic/stations/congestion.h"

#include <algorithm>
#include <utility>

namespace obu {
namespace {

/// The weight of a new sample in a running mean.
constexpr double kSmoothing = 0.1;

class DutyCycleControl final : public CongestionControl {
public:
    explicit DutyCycleControl(unsigned channels) : channels_(channels) {}

    void start(const LoadAt& load_at) override {
        // The longer the senders wait, the shorter the wait that their load calls for: bisection finds where
        // the two meet.
        SimTime too_short{};
        SimTime long_enough = from_seconds(kLongestS);
        while (long_enough - too_short > std::chrono::microseconds(1)) {
            const SimTime tried = (too_short + long_enough) / 2;
            const AirLoad load = load_at(tried);
            frame_s_ = load.frames_per_s > 0 ? load.busy / load.frames_per_s : 0;
            busy_ratio_ = std::min(1.0, load.busy / channels_);
            duty_cycle_ = std::clamp(kBeta * (kTargetBusyRatio - busy_ratio_) / kAlpha, kLeastDutyCycle,
                                     kMostDutyCycle);
            (least_interval() > tried ? too_short : long_enough) = tried;
        }
        // Where the load falls in a step, the last try may lie on either side of it.
        if (frame_s_ > 0 && long_enough < from_seconds(kLongestS)) {
            duty_cycle_ = std::clamp(frame_s_ / to_seconds(long_enough), kLeastDutyCycle, kMostDutyCycle);
        }
    }

    void sense(SimTime busy) override {
        airtime_ += busy;
        ++frames_;
    }

    void update() override {
        const double busy_s = to_seconds(std::exchange(airtime_, {}));
        const auto frames = static_cast<double>(std::exchange(frames_, 0));
        if (frames > 0) {
            frame_s_ += kSmoothing * (busy_s / frames - frame_s_);
        }
        busy_ratio_ = (busy_ratio_ + std::min(1.0, busy_s / to_seconds(kUpdateInterval) / channels_)) / 2;
        const double step = std::clamp(kBeta * (kTargetBusyRatio - busy_ratio_), -kLargestFall, kLargestRise);
        duty_cycle_ = std::clamp((1 - kAlpha) * duty_cycle_ + step, kLeastDutyCycle, kMostDutyCycle);
    }

    SimTime least_interval() const override {
        return from_seconds(std::min(frame_s_ / duty_cycle_, kLongestS));
    }

private:
    static constexpr double kTargetBusyRatio = 0.68;
    static constexpr double kAlpha = 0.016;
    static constexpr double kBeta = 0.0012;
    static constexpr double kLargestRise = 0.0005;
    static constexpr double kLargestFall = 0.00025;
    static constexpr double kLeastDutyCycle = 0.0006;
    static constexpr double kMostDutyCycle = 0.03;
    static constexpr double kLongestS = 1;

    unsigned channels_;
    double busy_ratio_ = 0;
    double duty_cycle_ = 1;
    double frame_s_ = 0;
    /// Since the last update.
    SimTime airtime_{};
    std::uint64_t frames_ = 0;
};

class DensityControl final : public CongestionControl {
public:
    explicit DensityControl(const Scene& scene) : scene_(scene) {}

    void start(const LoadAt& /*load_at*/) override { density_ = count(); }
    void update() override { density_ += kSmoothing * (count() - density_); }

    SimTime least_interval() const override {
        return density_ > kCoefficient
                   ? from_seconds(std::min(kShortestS * density_ / kCoefficient, kLongestS))
                   : SimTime{};
    }

private:
    static constexpr double kRangeM = 100;
    static constexpr double kCoefficient = 25;
    static constexpr double kShortestS = 0.1;
    static constexpr double kLongestS = 0.6;

    double count() const {
        const auto& seats = scene_.world().seats;
        return static_cast<double>(
            std::count_if(seats.begin(), seats.end(), [&](const World::Vehicle& vehicle) {
                const auto metres = scene_.distance_m(vehicle);
                return metres && *metres <= kRangeM;
            }));
    }

    const Scene& scene_;
    double density_ = 0;
};

}  // namespace

std::unique_ptr<CongestionControl> make_duty_cycle_control(unsigned channels) {
    return std::make_unique<DutyCycleControl>(channels);
}

std::unique_ptr<CongestionControl> make_density_control(const Scene& scene) {
    return std::make_unique<DensityControl>(scene);
}

}  // namespace obu
