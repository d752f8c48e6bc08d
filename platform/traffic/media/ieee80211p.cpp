#include <algorithm>
#include <cmath>
#include <vector>

#include "obusim/random.h"
#include "obusim/traffic.h"
#include "platform/traffic/media/airtime.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

/// The share of frames that arrive: Nakagami fading with m = 3 about a mean power that falls with the square
/// of the distance.
double chance_of_reception(double distance_m, double fading_range_m) {
    const double x = 3 * (distance_m / fading_range_m) * (distance_m / fading_range_m);
    return std::exp(-x) * (1 + x + x * x / 2);
}

/// The air as one queue for each channel: frames take turns, none collide, and some fade.
class QueuedMedium final : public Medium {
public:
    QueuedMedium(Air& air, const TrafficParams& params, std::uint64_t seed)
        : air_(air),
          data_rate_mbps_(params.number("channel.data_rate_mbps")),
          fading_range_m_(params.number("channel.fading_range_m")),
          fading_(seed, "fading"),
          fading_elsewhere_(seed, "fading", 1),
          free_at_(params.channels) {}

    SimTime airtime(std::size_t bytes) const override { return obu::airtime(bytes, data_rate_mbps_); }

    void transmit(const Transmission& frame) override {
        SimTime& free_at = free_at_[frame.from.channel % free_at_.size()];
        if (free_at - frame.sent > kLongestWait) {
            air_.settle(frame, {Fate::Kind::LostToCongestion, frame.sent});
            return;
        }
        const SimTime length = airtime(frame.bytes);
        const SimTime end = std::max(frame.sent, free_at) + length;
        free_at = end + kFrameGap;
        const bool arrives = frame.from.id == Transmitter::kObu || survives(frame.from.distance_m, fading_);
        air_.settle(frame, {arrives ? Fate::Kind::Arrives : Fate::Kind::LostToDistance, end, length});
    }

    bool reaches(const Transmission& frame, Place listener) override {
        return survives(air_.world().plane.distance_m(frame.from.place, listener), fading_elsewhere_);
    }

    SimTime backlog() const override {
        const SimTime now = air_.now();
        SimTime total{};
        for (const SimTime free_at : free_at_) {
            total += std::max(free_at, now) - now;
        }
        return total / static_cast<std::int64_t>(free_at_.size());
    }

private:
    /// A frame that would wait longer is not sent.
    static constexpr SimTime kLongestWait = std::chrono::milliseconds(100);

    bool survives(double distance_m, RandomStream& random) const {
        return fading_range_m_ == 0 || random.chance(chance_of_reception(distance_m, fading_range_m_));
    }

    Air& air_;
    double data_rate_mbps_;
    double fading_range_m_;
    RandomStream fading_;
    RandomStream fading_elsewhere_;
    std::vector<SimTime> free_at_;
};

}  // namespace

MediumType ieee80211p_medium() {
    const PartKey fading_range{number_key(
        "channel.fading_range_m", 400, 0, 100'000, "m",
        "Where the mean signal is just strong enough, and 42% of frames arrive. 0: no loss by distance.")};
    return {"80211p",
            {data_rate_key(), fading_range},
            [](Air& air, const TrafficParams& params, const TrafficRun& run) {
                return std::make_unique<QueuedMedium>(air, params, run.seed);
            }};
}

}  // namespace obu
