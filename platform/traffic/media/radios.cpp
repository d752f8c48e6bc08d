#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "obusim/traffic.h"
#include "platform/traffic/media/airtime.h"
#include "platform/traffic/media/csma_channel.h"
#include "platform/traffic/media/sidelink_channel.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

/// About where the default 802.11p radio's mean signal meets its threshold.
constexpr double kUsualFadingRangeM = 400;

/// What tells one radio from another.
struct Technology {
    double carrier_ghz;
    double threshold_dbm;
    std::unique_ptr<RadioChannel> (*make_channel)(Air&, const Propagation&, const TrafficParams&,
                                                  RandomStream);

    Propagation propagation(const TrafficParams& params) const {
        return Propagation({carrier_ghz, threshold_dbm, params.number("channel.power_dbm"),
                            params.number("channel.antenna_height_m"),
                            params.number("channel.fading_range_m") / kUsualFadingRangeM});
    }
};

/// Channels of one technology, which do not disturb each other. The OBU has a receiver on each.
class RadioMedium final : public Medium {
public:
    RadioMedium(Air& air, const Technology& technology, const TrafficParams& params, std::uint64_t seed)
        : air_(air),
          propagation_(technology.propagation(params)),
          frame_bytes_(static_cast<std::size_t>(params.number("channel.frame_bytes"))),
          elsewhere_(RandomStream(seed, "other listeners").next()) {
        for (unsigned i = 0; i < params.channels; ++i) {
            channels_.push_back(technology.make_channel(air, propagation_, params, {seed, "radio", i}));
        }
    }

    SimTime airtime(std::size_t bytes) const override { return channels_.front()->airtime(carried(bytes)); }

    void transmit(const Transmission& frame) override {
        channels_[frame.from.channel % channels_.size()]->transmit(frame, carried(frame.bytes));
    }

    SimTime next_time() const override { return next_channel().next_time(); }
    void step() override { next_channel().step(); }

    bool reaches(const Transmission& frame, Place listener) override {
        Hearer hearer{0, listener, air_.world().plane.distance_m(frame.from.place, listener)};
        return keep_reached(frame, &hearer, 1) == 1;
    }

    /// By distance, shadowing and noise. Interference is followed only at the OBU.
    std::size_t keep_reached(const Transmission& frame, Hearer* hearers, std::size_t count) override {
        const std::uint64_t sender = scramble(elsewhere_ + frame.from.id);
        const auto sent = static_cast<std::uint64_t>(frame.sent.count());
        // Two passes, so that the first has no branch that the host must guess.
        links_.resize(std::max(links_.size(), count));
        std::size_t sensed = 0;
        for (std::size_t index = 0; index < count; ++index) {
            const Hearer& hearer = hearers[index];
            const std::uint64_t luck = scramble(sender + bits_of(hearer.place.x)) + sent;
            const double power_mw =
                propagation_.received_mw(hearer.distance_m, scramble(luck), bits_of(hearer.place.y));
            links_[sensed] = {index, luck, power_mw};
            sensed += static_cast<std::size_t>(power_mw >= propagation_.threshold_mw());
        }
        std::size_t kept = 0;
        for (std::size_t index = 0; index < sensed; ++index) {
            const Link& link = links_[index];
            const double error_rate = channels_.front()->error_rate(carried(frame.bytes), link.power_mw);
            hearers[kept] = hearers[link.hearer];
            kept += static_cast<std::size_t>(!RandomStream(link.luck, {}).chance(error_rate));
        }
        return kept;
    }

    double sensed_share(double distance_m) const override { return propagation_.sensed_share(distance_m); }

private:
    struct Link {
        std::size_t hearer;
        std::uint64_t luck;
        double power_mw;
    };

    static std::uint64_t bits_of(double value) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        return bits;
    }

    std::size_t carried(std::size_t message_bytes) const {
        return frame_bytes_ > 0 ? frame_bytes_ : message_bytes + kHeaderBytes;
    }

    RadioChannel& next_channel() const {
        return **std::min_element(channels_.begin(), channels_.end(), [](const auto& a, const auto& b) {
            return a->next_time() < b->next_time();
        });
    }

    Air& air_;
    const Propagation propagation_;
    const std::size_t frame_bytes_;
    const std::uint64_t elsewhere_;
    std::vector<std::unique_ptr<RadioChannel>> channels_;
    std::vector<Link> links_;
};

MediumType radio_type(std::string name, const PartKey& own_key, const Technology& technology) {
    const std::vector<PartKey> keys{
        own_key,
        {number_key("channel.power_dbm", 23, -10, 40, "dBm", "Of every sender.")},
        {number_key("channel.antenna_height_m", 1.5, 0.5, 10, "m",
                    "Of every antenna, above its surroundings.")},
        {integer_key(
            "channel.frame_bytes", 0, 0, 4000, "bytes",
            "The channel takes every frame for this long, without the radio's own headers, to compare "
            "with published curves. 0: its own length.")},
        {number_key(
            "channel.fading_range_m", kUsualFadingRangeM, 0, 100'000, "m",
            "Stretches the path loss, so that at the default power and height 802.11p's mean signal is "
            "just strong enough about here. 400 leaves it as published. 0: no loss by distance.")},
    };
    return {std::move(name), keys,
            [technology](Air& air, const TrafficParams& params, const TrafficRun& run) {
                return std::make_unique<RadioMedium>(air, technology, params, run.seed);
            },
            [technology](const TrafficParams& params) {
                // So that even a weak radio's channel.csv spans the published curves.
                constexpr double kLeastM = 500;
                const double horizon_m = technology.propagation(params).horizon_m();
                return horizon_m > 0 ? std::max(horizon_m, kLeastM) : 0;
            }};
}

}  // namespace

MediumType ieee80211p_medium() {
    return radio_type(
        "80211p", data_rate_key(),
        {5.89, -85,
         [](Air& air, const Propagation& propagation, const TrafficParams& params, RandomStream random) {
             return make_csma_channel(
                 air, propagation,
                 {params.number("channel.data_rate_mbps"), params.number("channel.frame_bytes") > 0}, random);
         }});
}

MediumType cv2x_medium() {
    return radio_type(
        "cv2x", {integer_key("channel.subchannels", 4, 1, 10, "", "Into which the 10 MHz are divided.")},
        {5.91, -90.5,
         [](Air& air, const Propagation& propagation, const TrafficParams& params, RandomStream random) {
             return make_sidelink_channel(air, propagation,
                                          static_cast<unsigned>(params.number("channel.subchannels")),
                                          params.beacon_hz, random);
         }});
}

}  // namespace obu
