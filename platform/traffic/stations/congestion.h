#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "obusim/station.h"

namespace obu {

/// A profile's rule for slowing senders down. Every sender is taken to see what the OBU's vehicle sees.
class CongestionControl {
public:
    static constexpr SimTime kUpdateInterval = std::chrono::milliseconds(200);
    /// What the senders offer if they keep to a least interval.
    using LoadAt = std::function<AirLoad(SimTime)>;

    virtual ~CongestionControl() = default;

    /// Starts from the state in which the senders would have settled.
    virtual void start(const LoadAt& load_at) = 0;
    /// A frame was on the air for this long.
    virtual void sense(SimTime /*busy*/) {}
    /// Call it every kUpdateInterval.
    virtual void update() = 0;
    /// Between two beacons of one sender.
    virtual SimTime least_interval() const = 0;
};

/// ETSI TS 102 687, the adaptive approach: a duty cycle that follows the busy ratio.
std::unique_ptr<CongestionControl> make_duty_cycle_control(unsigned channels);
/// SAE J2945/1: an interval that follows the number of vehicles nearby. `scene` must outlive it.
std::unique_ptr<CongestionControl> make_density_control(const Scene& scene);

}  // namespace obu
