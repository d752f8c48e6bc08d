#pragma once

#include <cstdint>
#include <optional>

#include "obusim/bytes.h"
#include "obusim/position.h"
#include "obusim/time.h"

// What lies inside a signed message: enough of it for the OBU to rank and route, and for Wireshark to read.

namespace obu {

/// What a sender says of itself.
struct SenderState {
    /// The low 48 bits are sent. It changes with the pseudonym.
    std::uint64_t address = 0;
    GeoPosition position;
    double speed_mps = 0;
    /// Clockwise from north.
    double heading_deg = 0;
    Time64 time = 0;
    /// Counts the sender's messages.
    std::uint16_t sequence = 0;
    /// Or else a passenger car.
    bool is_roadside = false;
};

enum class Hops { Single, Multi };

/// The headers alone: common, extended and BTP.
constexpr std::size_t min_geonetworking_payload_bytes(Hops hops) {
    return hops == Hops::Single ? 40 : 56;
}

constexpr std::uint8_t hop_limit(Hops hops) {
    return hops == Hops::Single ? 1 : 10;
}

inline constexpr std::size_t kMinBsmPayloadBytes = 16;

/// ETSI TS 103 248.
enum class BtpPort : std::uint16_t { Cam = 2001, Denm = 2002, Map = 2003, Spat = 2004 };

/// A single-hop broadcast or a multi-hop GeoBroadcast of an application's message.
Bytes geonetworking_payload(const SenderState& station, Hops hops, BtpPort port, ByteSpan body);
/// The same with filler, up to `bytes` or to its least size.
Bytes geonetworking_payload(const SenderState& station, Hops hops, std::size_t bytes);

/// A stand-in for a basic safety message, filled up to `bytes` or to its least size. The OBU does not read
/// it: give the position in HeaderInfo::generation_location.
Bytes bsm_payload(const SenderState& station, std::size_t bytes);

struct GeoNetworkingHeader {
    GeoPosition source;
    Hops hops = Hops::Single;
};

/// Nothing unless `payload` starts with a common header whose length field fits it.
std::optional<GeoNetworkingHeader> parse_geonetworking_header(ByteSpan payload);

}  // namespace obu
