#pragma once

#include <cstddef>
#include <cstdint>

#include "obusim/medium.h"
#include "obusim/random.h"
#include "platform/traffic/media/propagation.h"

namespace obu {

/// One channel of a radio: who sends on it when, and what of that the OBU receives.
class RadioChannel {
public:
    virtual ~RadioChannel() = default;

    /// `bytes` is what the radio carries, without its own headers.
    virtual SimTime airtime(std::size_t bytes) const = 0;
    /// The chance that such a frame, above the threshold, is lost to noise alone.
    virtual double error_rate(std::size_t bytes, double power_mw) const = 0;

    // As those of Medium.
    virtual void transmit(const Transmission& frame, std::size_t bytes) = 0;
    virtual SimTime next_time() const = 0;
    virtual void step() = 0;
};

}  // namespace obu
