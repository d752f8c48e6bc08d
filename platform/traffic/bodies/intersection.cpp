#include <array>

#include "platform/traffic/bodies/bodies.h"
#include "platform/traffic/bodies/units.h"

// The types are those of ISO TS 19091 and SAE J2735 of 2016.

namespace obu {
namespace {

constexpr int kArms = 4;
/// In each direction. The inner one turns left, the outer one goes on or turns right.
constexpr int kLanesOfArm = 2;
constexpr int kLaneWidthCm = 350;
constexpr int kStopLineCm = 1500;
constexpr int kNodeSpacingCm = 2500;
constexpr int kNodesIn = 8;
constexpr int kNodesOut = 4;

/// Opposite arms share a stage, and left turns have stages of their own.
constexpr std::int64_t kStageDs = 200;
constexpr std::int64_t kGreenDs = 150;
constexpr std::int64_t kAmberDs = 30;
constexpr std::int64_t kCycleDs = 4 * kStageDs;
constexpr std::int64_t kHourDs = 36'000;

int lane_id(int arm, int lane, bool leads_in) {
    return 1 + (arm % kArms * 2 + (leads_in ? 0 : 1)) * kLanesOfArm + lane;
}

int signal_group(int arm, int lane) {
    return 1 + arm * kLanesOfArm + lane;
}

std::int64_t minute_of_year(Time64 time) {
    constexpr std::int64_t kDayMinutes = 1440;
    // 2004 was a leap year.
    const std::int64_t in_four_years = utc_ms(time) / 60'000 % (1461 * kDayMinutes);
    const std::int64_t after_leap_year = in_four_years - 366 * kDayMinutes;
    return after_leap_year < 0 ? in_four_years : after_leap_year % (365 * kDayMinutes);
}

void write_intersection_id(UperWriter& out, const SenderState& state) {
    out.present({false});  // no region
    out.bits(state.address, 16);
    out.integer<0, 127>(1);  // revision
}

void write_signal(UperWriter& out, int arm, int lane, Time64 time) {
    enum : std::uint8_t { kRed = 3, kProtectedGreen = 6, kProtectedAmber = 8 };
    const std::int64_t now_ds = utc_ms(time) / 100;
    const std::int64_t into_ds = (now_ds + (arm % 2 * kLanesOfArm + lane) * kStageDs) % kCycleDs;
    const bool is_green = into_ds < kGreenDs;
    const bool is_red = into_ds >= kGreenDs + kAmberDs;
    const std::int64_t end_ds = is_green ? kGreenDs : is_red ? kCycleDs : kGreenDs + kAmberDs;

    out.unextended();
    out.present({false, false, false});
    out.integer<0, 255>(signal_group(arm, lane));
    out.integer<1, 16>(1);  // events
    out.unextended();
    out.present({true, false, false});  // timing
    out.integer<0, 9>(is_green ? kProtectedGreen : is_red ? kRed : kProtectedAmber);
    out.present({false, true, true, true, false});
    // Under a fixed plan the earliest, the latest and the likely end are one.
    for (int i = 0; i < 3; ++i) {
        out.integer<0, 36001>((now_ds + end_ds - into_ds) % kHourDs);
    }
    out.integer<0, 15>(15);  // confidence
}

void write_spat(UperWriter& out, const SenderState& state) {
    constexpr std::uint16_t kFixedTimeOperation = 0x0400;
    out.unextended();
    out.present({false, false, false});
    out.integer<1, 32>(1);  // intersections
    out.unextended();
    out.present({false, true, true, false, false, false});  // minute and millisecond
    write_intersection_id(out, state);
    out.bits(kFixedTimeOperation, 16);
    out.integer<0, 527'040>(minute_of_year(state.time));
    out.integer<0, 65535>(ms_in_minute(state.time));
    out.integer<1, 255>(std::int64_t{kArms} * kLanesOfArm);
    for (int arm = 0; arm < kArms; ++arm) {
        for (int lane = 0; lane < kLanesOfArm; ++lane) {
            write_signal(out, arm, lane, state.time);
        }
    }
}

/// Arms count clockwise from north. `right_cm` is as seen from the middle of the crossing.
void write_node(UperWriter& out, int arm, int outward_cm, int right_cm) {
    const std::array<int, kArms> east{right_cm, outward_cm, -right_cm, -outward_cm};
    out.unextended();
    out.present({false});
    out.integer<0, 7>(3);  // node-XY4
    out.integer<-4096, 4095>(east[arm]);
    out.integer<-4096, 4095>(east[(arm + 1) % kArms]);
}

void write_connection(UperWriter& out, int to_lane, std::uint16_t maneuver, int group) {
    out.present({false, true, false, false});  // the signal group
    out.present({true});                       // the maneuver
    out.integer<0, 255>(to_lane);
    out.bits(maneuver, 12);
    out.integer<0, 255>(group);
}

void write_connections(UperWriter& out, int arm, int lane) {
    enum : std::uint16_t { kStraight = 0x800, kLeft = 0x400, kRight = 0x200 };
    const int group = signal_group(arm, lane);
    out.integer<1, 16>(lane == 0 ? 1 : 2);
    if (lane == 0) {
        write_connection(out, lane_id(arm + 1, lane, false), kLeft, group);
    } else {
        write_connection(out, lane_id(arm + 2, lane, false), kStraight, group);
        write_connection(out, lane_id(arm + 3, lane, false), kRight, group);
    }
}

void write_lane(UperWriter& out, int arm, int lane, bool leads_in) {
    out.unextended();
    // Its approach and, of a lane in, its connections.
    out.present({false, leads_in, !leads_in, false, leads_in, false, false});
    out.integer<0, 255>(lane_id(arm, lane, leads_in));
    out.integer<0, 15>(arm + 1);
    out.present({false});
    out.bits(leads_in ? 2 : 1, 2);  // direction
    out.bits(0, 10);                // shared with nobody
    out.unextended();
    out.integer<0, 7>(0);  // for vehicles
    out.unextended();
    out.bits(0, 8);  // with no restriction

    const int nodes = leads_in ? kNodesIn : kNodesOut;
    out.unextended();
    out.integer<0, 1>(0);  // given by nodes
    out.integer<2, 63>(nodes);
    write_node(out, arm, kStopLineCm, (leads_in ? -1 : 1) * (lane * kLaneWidthCm + kLaneWidthCm / 2));
    for (int node = 1; node < nodes; ++node) {
        write_node(out, arm, kNodeSpacingCm, 0);
    }
    if (leads_in) {
        write_connections(out, arm, lane);
    }
}

void write_map(UperWriter& out, const SenderState& state, Family family) {
    out.unextended();
    out.present({false, false, false, true, false, false, false, false});  // intersections
    out.integer<0, 127>(0);                                                // revision
    out.integer<1, 32>(1);
    out.unextended();
    out.present({false, true, false, false, false});  // the lanes' width
    write_intersection_id(out, state);
    out.unextended();
    out.present({false, false});
    family == Family::Etsi ? write_etsi_position(out, state.position)
                           : write_sae_position(out, state.position);
    out.integer<0, 32767>(kLaneWidthCm);
    out.integer<1, 255>(std::int64_t{2} * kArms * kLanesOfArm);
    for (int arm = 0; arm < kArms; ++arm) {
        for (const bool leads_in : {true, false}) {
            for (int lane = 0; lane < kLanesOfArm; ++lane) {
                write_lane(out, arm, lane, leads_in);
            }
        }
    }
}

/// Both wrappings end on a byte.
Bytes wrapped(const Bytes& content, const SenderState& state, Family family, EtsiMessage etsi,
              SaeMessage sae) {
    UperWriter out(content.size() + 8);
    const auto copy = [&] {
        for (const std::uint8_t byte : content) {
            out.bits(byte, 8);
        }
    };
    if (family == Family::Etsi) {
        write_its_header(out, etsi, state);
        copy();
    } else {
        write_message_frame(out, sae, 8 * content.size(), copy);
    }
    return out.finish();
}

}  // namespace

Bytes encode_spat(const SenderState& state, Family family) {
    UperWriter out(128);
    write_spat(out, state);
    return wrapped(out.finish(), state, family, EtsiMessage::Spatem, SaeMessage::Spat);
}

Bytes encode_map(const SenderState& state, Family family) {
    UperWriter out(1024);
    write_map(out, state, family);
    return wrapped(out.finish(), state, family, EtsiMessage::Mapem, SaeMessage::Map);
}

}  // namespace obu
