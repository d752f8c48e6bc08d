#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/lib/wire/network_headers.h"

// The link layers and tunnels in which captures hold V2X packets. The readers take any bytes, and never
// throw.

namespace obu {

/// The values are those of the pcap formats.
enum class LinkType {
    Ethernet = 1,
    RawIp = 101,
    Ieee80211 = 105,
    LinuxCooked = 113,
    Radiotap = 127,
    /// Two of the numbers for private use, as Cohda's units use them.
    CohdaSent = 157,
    CohdaReceived = 158,
    Ipv4 = 228,
    Ipv6 = 229,
    LinuxCooked2 = 276,
};

std::optional<LinkType> supported_link_type(int pcap_link_type);

/// Nothing for other traffic, and for a frame whose 802.11 checksum is wrong. `is_whole` is false if the
/// capture kept only the frame's start.
std::optional<V2xPacket> find_v2x_packet(LinkType link, ByteSpan frame, bool is_whole);
/// What a frame is that holds no V2X packet, as in "12 frames of UDP to port 53".
std::string describe_other_traffic(LinkType link, ByteSpan frame, bool is_whole);

/// For an entry of a log, which may be a secured message, a WSMP or GeoNetworking packet, or an Ethernet
/// broadcast of one. Anything else is given as a message, which no parser will take.
V2xPacket read_logged_packet(ByteSpan entry);

/// A broadcast from the low 48 bits of `source_address`.
Bytes encode_ethernet_frame(std::uint64_t source_address, const V2xPacket& packet, Hops hops);

}  // namespace obu
