#pragma once

#include <cstdint>
#include <optional>

#include "obusim/bytes.h"

namespace obu {

struct UdpDatagram {
    std::uint16_t source_port = 0;
    std::uint16_t destination_port = 0;
    /// As far as the packet holds it.
    ByteSpan payload;
    /// The rest is in later fragments.
    bool is_fragment = false;
};

/// In an IPv4 or IPv6 packet; nothing for another protocol or a later fragment. Takes any bytes. Checksums
/// are not read, as a capture on the sending host shows them before the network card has filled them in.
std::optional<UdpDatagram> find_udp_datagram(ByteSpan ip_packet);

}  // namespace obu
