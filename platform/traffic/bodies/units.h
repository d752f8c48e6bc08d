#pragma once

#include <cmath>
#include <cstdint>

#include "models/lib/wire/geonetworking.h"
#include "platform/traffic/bodies/uper.h"

// What the messages of both families count alike.

namespace obu {

/// Since 2004, without the five leap seconds.
constexpr std::int64_t utc_ms(Time64 time) {
    return static_cast<std::int64_t>(time / 1000) - (time < 5'000'000 ? 0 : 5000);
}

constexpr std::int64_t ms_in_minute(Time64 time) {
    return utc_ms(time) % 60'000;
}

constexpr std::int64_t centiseconds_between(Time64 earlier, Time64 later) {
    return static_cast<std::int64_t>(later - earlier) / 10'000;
}

/// In steps of which `full_turn` go round.
inline std::int64_t heading_in(const SenderState& state, std::int64_t full_turn) {
    const std::int64_t steps = std::llround(state.heading_deg / 360 * static_cast<double>(full_turn));
    return (steps % full_turn + full_turn) % full_turn;
}

inline void write_etsi_position(UperWriter& out, const GeoPosition& position) {
    out.integer<-900'000'000, 900'000'001>(position.latitude);
    out.integer<-1'800'000'000, 1'800'000'001>(position.longitude);
}

/// SAE's longitude starts one step later.
inline void write_sae_position(UperWriter& out, const GeoPosition& position) {
    out.integer<-900'000'000, 900'000'001>(position.latitude);
    out.integer<-1'799'999'999, 1'800'000'001>(position.longitude);
}

enum class EtsiMessage : std::uint8_t { Denm = 1, Cam = 2, Spatem = 4, Mapem = 5 };

/// ItsPduHeader, of protocol version 2.
inline void write_its_header(UperWriter& out, EtsiMessage message, const SenderState& state) {
    out.bits(2, 8);
    out.bits(static_cast<std::uint8_t>(message), 8);
    out.bits(state.address, 32);
}

enum class SaeMessage : std::uint8_t { Map = 18, Spat = 19, Bsm = 20 };

/// MessageFrame, round what `write` gives in so many bits.
template <typename Write>
void write_message_frame(UperWriter& out, SaeMessage message, std::size_t content_bits, const Write& write) {
    out.unextended();
    out.integer<0, 32767>(static_cast<std::uint8_t>(message));
    out.open_type(content_bits, write);
}

}  // namespace obu
