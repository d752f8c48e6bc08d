#include "models/lib/wire/geonetworking.h"

#include <algorithm>
#include <cmath>

#include "models/lib/wire/oer.h"

// The headers are those of ETSI EN 302 636-4-1 and -5-1.

namespace obu {
namespace {

/// The common header's type and subtype.
enum HeaderType : std::uint8_t {
    kBeacon = 0x10,
    kUnicast = 0x20,
    kAnycastCircle = 0x30,
    kAnycastRectangle,
    kAnycastEllipse,
    kBroadcastCircle = 0x40,
    kBroadcastRectangle,
    kBroadcastEllipse,
    kSingleHop = 0x50,
    kTopologicallyScoped,
    kLocationRequest = 0x60,
    kLocationReply,
};

constexpr std::size_t kCommonHeaderBytes = 8;
constexpr std::size_t kBtpHeaderBytes = 4;
constexpr std::size_t kMaxLengthField = 0xFFFF;

/// Zero for an unknown type.
std::size_t extended_header_bytes(std::uint8_t type) {
    switch (type) {
        case kBeacon:
            return 24;
        case kSingleHop:
        case kTopologicallyScoped:
            return 28;
        case kLocationRequest:
            return 36;
        case kAnycastCircle:
        case kAnycastRectangle:
        case kAnycastEllipse:
        case kBroadcastCircle:
        case kBroadcastRectangle:
        case kBroadcastEllipse:
            return 44;
        case kUnicast:
        case kLocationReply:
            return 48;
        default:
            return 0;
    }
}

void write_position(OerWriter& out, const GeoPosition& position) {
    out.number(static_cast<std::uint32_t>(position.latitude), 4);
    out.number(static_cast<std::uint32_t>(position.longitude), 4);
}

void write_position_vector(OerWriter& out, const SenderState& station) {
    constexpr std::uint16_t kPassengerCar = 5 << 10;
    constexpr std::uint16_t kRoadsideUnit = 15 << 10;
    constexpr std::uint16_t kPositionIsAccurate = 0x8000;
    constexpr long kMaxSpeedCmps = 0x3FFF;
    constexpr long kFullTurn = 3600;
    out.number(station.is_roadside ? kRoadsideUnit : kPassengerCar, 2);
    out.number(station.address, 6);
    out.number(station.time / 1000, 4);
    write_position(out, station.position);
    out.number(kPositionIsAccurate | std::clamp(std::lround(station.speed_mps * 100), 0L, kMaxSpeedCmps), 2);
    out.number((std::lround(station.heading_deg * 10) % kFullTurn + kFullTurn) % kFullTurn, 2);
}

/// With room for the rest of a payload of `size` bytes.
Bytes headers_of(const SenderState& station, Hops hops, std::uint16_t port, std::size_t size) {
    constexpr std::uint8_t kBtpB = 0x20;
    constexpr std::uint8_t kMobile = 0x80;
    constexpr std::uint16_t kAreaRadiusM = 1000;

    const bool is_single = hops == Hops::Single;
    const std::size_t headers = min_geonetworking_payload_bytes(hops);
    Bytes payload;
    payload.reserve(size);
    OerWriter out(payload);
    out.byte(kBtpB);
    out.byte(is_single ? kSingleHop : kBroadcastCircle);
    out.byte(is_single ? 2 : 1);  // traffic class: best effort, or video
    out.byte(station.is_roadside ? 0 : kMobile);
    out.number(size - headers + kBtpHeaderBytes, 2);
    out.byte(hop_limit(hops));
    out.byte(0);
    if (is_single) {
        write_position_vector(out, station);
        out.number(0, 4);  // no congestion figures
    } else {
        out.number(station.sequence, 2);
        out.number(0, 2);
        write_position_vector(out, station);
        write_position(out, station.position);
        out.number(kAreaRadiusM, 2);
        out.number(0, 6);  // a circle has no second distance and no angle
    }
    out.number(port, 2);
    out.number(0, 2);
    return payload;
}

}  // namespace

Bytes geonetworking_payload(const SenderState& station, Hops hops, BtpPort port, ByteSpan body) {
    Bytes payload = headers_of(station, hops, static_cast<std::uint16_t>(port),
                               min_geonetworking_payload_bytes(hops) + body.size());
    append(payload, body);
    return payload;
}

Bytes geonetworking_payload(const SenderState& station, Hops hops, std::size_t bytes) {
    // The filler is no CAM or DENM, so it does not take their ports.
    constexpr std::uint16_t kBeaconPort = 62001;
    constexpr std::uint16_t kEventPort = 62002;
    const std::size_t size = std::clamp(bytes, min_geonetworking_payload_bytes(hops), kMaxLengthField);
    Bytes payload = headers_of(station, hops, hops == Hops::Single ? kBeaconPort : kEventPort, size);
    payload.resize(size);
    return payload;
}

Bytes bsm_payload(const SenderState& station, std::size_t bytes) {
    // The filler is no BSM, so it does not take the BSM's message id, 20.
    constexpr std::uint16_t kMessageId = 240;
    const std::size_t size = std::max(bytes, kMinBsmPayloadBytes);
    Bytes payload;
    payload.reserve(size);
    OerWriter out(payload);
    out.number(kMessageId, 2);
    out.number(station.sequence, 2);
    out.number(station.address, 4);
    write_position(out, station.position);
    payload.resize(size);
    return payload;
}

std::optional<GeoNetworkingHeader> parse_geonetworking_header(ByteSpan payload) {
    OerReader in(payload);
    in.skip(1);
    const std::uint8_t type = in.byte();
    in.skip(2);
    const std::size_t length = in.number(2);
    in.skip(2);
    const std::size_t extended = extended_header_bytes(type);
    if (extended == 0 || kCommonHeaderBytes + extended + length != payload.size()) {
        return std::nullopt;
    }
    const Hops hops = type == kBeacon || type == kSingleHop ? Hops::Single : Hops::Multi;
    in.skip(hops == Hops::Multi ? 4 : 0);  // sequence number
    in.skip(8 + 4);                        // address and time
    return GeoNetworkingHeader{
        {static_cast<std::int32_t>(in.number(4)), static_cast<std::int32_t>(in.number(4))}, hops};
}

}  // namespace obu
