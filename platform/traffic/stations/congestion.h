#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "obusim/traffic_params.h"
#include "platform/traffic/media/channel.h"

namespace obu {

/// The profile's rule for slowing senders down. Every sender is taken to see what the OBU's vehicle sees.
class CongestionControl {
public:
    static constexpr SimTime kUpdateInterval = std::chrono::milliseconds(200);
    /// SAE J2945/1 counts the vehicles within this distance.
    static constexpr double kDensityRangeM = 100;

    /// `channel` must outlive it.
    CongestionControl(const TrafficParams& params, const Channel& channel);

    /// Starts from the state in which the senders would have settled. `load_at` gives what they offer if they
    /// keep to a least interval.
    void start(const std::function<AirLoad(SimTime)>& load_at, std::size_t in_density_range);
    /// Call it every kUpdateInterval.
    void update(std::size_t in_density_range);
    /// Between two beacons of one sender.
    SimTime least_interval() const;

private:
    Profile profile_;
    const Channel& channel_;
    unsigned channels_;
    double density_ = 0;
    double busy_ratio_ = 0;
    double duty_cycle_ = 1;
    double frame_s_ = 0;
    std::chrono::microseconds airtime_seen_{};
    std::uint64_t frames_seen_ = 0;
};

}  // namespace obu
