#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "obusim/random.h"
#include "obusim/traffic_params.h"
#include "platform/traffic/signing/frame_plan.h"

namespace obu {

/// For an 802.11p frame on a 10 MHz channel that holds this secured message and its network header.
std::chrono::microseconds airtime(std::size_t message_bytes, double data_rate_mbps);

/// The share of frames that arrive: Nakagami fading with m = 3 about a mean power that falls with the square
/// of the distance.
double chance_of_reception(double distance_m, double fading_range_m);

/// What is offered to all channels together.
struct AirLoad {
    double frames_per_s = 0;
    /// Seconds of airtime a second.
    double busy = 0;

    void add(double rate_hz, SimTime airtime) {
        frames_per_s += rate_hz;
        busy += rate_hz * to_seconds(airtime);
    }
};

/// The air as one queue for each channel: frames take turns, and none collide. The ideal channel only counts.
class Channel {
public:
    /// The idle time before a best-effort frame: SIFS and six slots.
    static constexpr SimTime kGap = std::chrono::microseconds(32 + 6 * 13);
    /// A frame that would wait longer is not sent.
    static constexpr SimTime kLongestWait = std::chrono::milliseconds(100);

    Channel(const ChannelParams& params, SimTime warmup, std::uint64_t seed);

    /// When the frame has reached the OBU, if it does. A `sender` always uses the same channel.
    std::optional<SimTime> transmit(SimTime now, std::size_t message_bytes, std::uint32_t sender,
                                    double distance_m);
    /// A frame of the OBU's own, which takes its share of the air.
    void occupy(SimTime now, std::size_t message_bytes);

    /// Since the start, over all channels.
    std::chrono::microseconds total_airtime() const { return total_airtime_; }
    std::uint64_t total_frames() const { return total_frames_; }
    /// Only the channel's part is filled in. Its time lies past `now` while frames wait for their turn.
    Tally tally(SimTime now) const;
    void describe(const Tally& tally, SourceReport& report) const;

private:
    std::optional<SimTime> take_turn(SimTime now, std::size_t message_bytes, std::uint32_t sender);

    ChannelParams params_;
    SimTime warmup_;
    RandomStream fading_;
    std::vector<SimTime> free_at_;
    std::chrono::microseconds total_airtime_{};
    std::uint64_t total_frames_ = 0;
    Tally tally_;
};

}  // namespace obu
