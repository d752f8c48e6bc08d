#include <fmt/core.h>

#include "obusim/traffic.h"
#include "platform/traffic/media/airtime.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

/// Delivers every frame at once, and only counts the time that it would take on 802.11p.
class IdealMedium final : public Medium {
public:
    IdealMedium(Air& air, const TrafficParams& params)
        : air_(air),
          data_rate_mbps_(params.number("channel.data_rate_mbps")),
          range_m_(params.range_m),
          channels_(params.channels) {}

    SimTime airtime(std::size_t bytes) const override { return obu::airtime(bytes, data_rate_mbps_); }

    void transmit(const Transmission& frame) override {
        air_.settle(frame, {Fate::Kind::Arrives, frame.sent, airtime(frame.bytes)});
    }

    bool reaches(const Transmission& frame, Place listener) override {
        return air_.world().plane.distance_m(frame.from.place, listener) <= range_m_;
    }

    std::string notice(const AirLoad& load, SimTime measured) const override {
        // A real channel would queue a shorter burst.
        constexpr SimTime kShortestOverload = std::chrono::milliseconds(100);
        const double channels_needed = load.busy + load.frames_per_s * to_seconds(kFrameGap);
        if (channels_needed <= channels_ || measured < kShortestOverload) {
            return {};
        }
        return fmt::format(
            "this load could not be on the air: {:.0f} frames a second would fill {:.1f} channels of 802.11p "
            "at "
            "{} Mbit/s; channel.model = \"80211p\" offers only what fits",
            load.frames_per_s, channels_needed, data_rate_mbps_);
    }

private:
    Air& air_;
    double data_rate_mbps_;
    double range_m_;
    unsigned channels_;
};

}  // namespace

MediumType ideal_medium() {
    return {"ideal", {data_rate_key()}, [](Air& air, const TrafficParams& params, const TrafficRun& /*run*/) {
                return std::make_unique<IdealMedium>(air, params);
            }};
}

}  // namespace obu
