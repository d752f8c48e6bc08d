#include "platform/traffic/media/channel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace obu {

std::chrono::microseconds airtime(std::size_t message_bytes, double data_rate_mbps) {
    constexpr std::size_t kPreambleUs = 40;
    constexpr std::size_t kSymbolUs = 8;
    constexpr std::size_t kServiceAndTailBits = 22;
    // QoS data header, LLC/SNAP, network header and checksum.
    constexpr std::size_t kFramingBytes = 26 + 8 + 4 + 4;
    const auto bits_per_symbol = static_cast<std::size_t>(data_rate_mbps * kSymbolUs);
    const std::size_t bits = kServiceAndTailBits + 8 * (message_bytes + kFramingBytes);
    return std::chrono::microseconds(kPreambleUs +
                                     kSymbolUs * ((bits + bits_per_symbol - 1) / bits_per_symbol));
}

double chance_of_reception(double distance_m, double fading_range_m) {
    const double x = 3 * (distance_m / fading_range_m) * (distance_m / fading_range_m);
    return std::exp(-x) * (1 + x + x * x / 2);
}

Channel::Channel(const ChannelParams& params, SimTime warmup, std::uint64_t seed)
    : params_(params), warmup_(warmup), fading_(seed, "fading"), free_at_(params.count) {}

std::optional<SimTime> Channel::transmit(SimTime now, std::size_t message_bytes, std::uint32_t sender,
                                         double distance_m) {
    const auto end = take_turn(now, message_bytes, sender);
    const std::uint64_t counted = now >= warmup_ ? 1 : 0;
    if (!end) {
        tally_.lost_to_congestion += counted;
    } else if (params_.model == ChannelModel::Ieee80211p && params_.fading_range_m > 0 &&
               !fading_.chance(chance_of_reception(distance_m, params_.fading_range_m))) {
        tally_.lost_to_distance += counted;
        return std::nullopt;
    }
    return end;
}

void Channel::occupy(SimTime now, std::size_t message_bytes) {
    take_turn(now, message_bytes, 0);
}

std::optional<SimTime> Channel::take_turn(SimTime now, std::size_t message_bytes, std::uint32_t sender) {
    const auto length = airtime(message_bytes, params_.data_rate_mbps);
    SimTime end = now;
    if (params_.model == ChannelModel::Ieee80211p) {
        SimTime& free_at = free_at_[sender % params_.count];
        if (free_at - now > kLongestWait) {
            return std::nullopt;
        }
        end = std::max(now, free_at) + length;
        free_at = end + kGap;
    }
    total_airtime_ += length;
    ++total_frames_;
    if (end >= warmup_) {
        tally_.airtime += length;
        ++tally_.frames_sent;
    }
    return end;
}

Tally Channel::tally(SimTime now) const {
    SimTime backlog{};
    for (const SimTime free_at : free_at_) {
        backlog += std::max(free_at, now) - now;
    }
    Tally tally = tally_;
    tally.time = now + backlog / params_.count;
    return tally;
}

void Channel::describe(const Tally& tally, SourceReport& report) const {
    const double seconds = to_seconds(tally.time - warmup_);
    if (seconds <= 0) {
        return;
    }
    const double busy = std::chrono::duration<double>(tally.airtime).count() / seconds;
    report.channel = {busy / params_.count, tally.lost_to_distance, tally.lost_to_congestion};
    const double frames_per_s = static_cast<double>(tally.frames_sent) / seconds;
    const double channels_needed = busy + frames_per_s * to_seconds(kGap);
    if (params_.model == ChannelModel::Ideal && channels_needed > params_.count &&
        seconds >= to_seconds(kLongestWait)) {
        report.notices.push_back(
            fmt::format("this load could not be on the air: {:.0f} frames a second would fill {:.1f} "
                        "channels of 802.11p at "
                        "{} Mbit/s; channel.model = \"80211p\" offers only what fits",
                        frames_per_s, channels_needed, params_.data_rate_mbps));
    }
}

}  // namespace obu
