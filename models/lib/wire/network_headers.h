#pragma once

#include <optional>

#include "models/lib/wire/geonetworking.h"
#include "models/lib/wire/oer.h"
#include "obusim/certificate.h"
#include "obusim/secured_message.h"

// WSMP and GeoNetworking, as far as they stand in front of a secured message. The readers take any bytes.

namespace obu {

/// As the station that recorded a frame saw it.
enum class Direction { Unmarked, Received, Sent };

struct V2xPacket {
    Network network = Network::GeoNetworking;
    /// Where the network header is damaged, the whole packet, which no parser will take for a message.
    ByteSpan message;
    /// False where the network header says that no security envelope follows.
    bool has_envelope = true;
    /// WSMP alone names it outside the message.
    std::optional<Psid> psid;
    Direction direction = Direction::Unmarked;
    /// It is only the first fragment of a UDP datagram.
    bool is_fragment = false;
};

V2xPacket read_wsmp(ByteSpan bytes);
V2xPacket read_geonetworking(ByteSpan bytes);
/// With its header, as that header says. Nothing unless the bytes start with a sound one.
std::optional<std::size_t> wsmp_packet_bytes(ByteSpan bytes);

void write_wsmp(OerWriter& out, const V2xPacket& packet);
void write_geonetworking(OerWriter& out, const V2xPacket& packet, Hops hops);

}  // namespace obu
