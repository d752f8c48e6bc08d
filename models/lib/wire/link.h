#pragma once

#include <cstdint>
#include <optional>

#include "models/lib/wire/geonetworking.h"
#include "obusim/certificate.h"
#include "obusim/secured_message.h"

// The link and network headers in front of a secured message.

namespace obu {

/// The values are those of the pcap formats.
enum class LinkType { Ethernet = 1, Ieee80211 = 105, LinuxCooked = 113, Radiotap = 127, LinuxCooked2 = 276 };

std::optional<LinkType> supported_link_type(int pcap_link_type);

struct V2xPacket {
    Network network = Network::GeoNetworking;
    /// Where the network header is damaged, the whole packet, which no parser will take for a message.
    ByteSpan message;
    /// False where the network header says that no security envelope follows.
    bool has_envelope = true;
    /// WSMP alone names it outside the message.
    std::optional<Psid> psid;
};

/// Nothing for other traffic, and for a frame whose 802.11 checksum is wrong. `is_whole` is false if the
/// capture kept only the frame's start. Takes any bytes, and never throws.
std::optional<V2xPacket> find_v2x_packet(LinkType link, ByteSpan frame, bool is_whole);

/// A broadcast from the low 48 bits of `source_address`.
Bytes encode_ethernet_frame(std::uint64_t source_address, const V2xPacket& packet, Hops hops);

}  // namespace obu
