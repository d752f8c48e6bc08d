#include "models/lib/wire/udp.h"

#include <algorithm>

#include "models/lib/wire/oer.h"

namespace obu {
namespace {

enum IpProtocol : std::uint8_t {
    kHopOptions = 0,
    kUdp = 17,
    kIpRouting = 43,
    kIpFragment = 44,
    kFinalOptions = 60
};

struct IpHeader {
    std::uint8_t protocol = 0;
    std::uint64_t fragment_offset = 0;
    bool has_more_fragments = false;
};

IpHeader read_ipv4_header(OerReader& in) {
    constexpr std::size_t kLeastBytes = 20;
    const std::size_t bytes = std::size_t{4} * (in.byte() & 0x0F);
    in.require(bytes >= kLeastBytes);
    in.skip(5);
    const std::uint64_t fragment = in.number(2);
    in.skip(1);
    const std::uint8_t protocol = in.byte();
    in.skip(bytes - 10);
    return {protocol, fragment & 0x1FFF, (fragment & 0x2000) != 0};
}

IpHeader read_ipv6_headers(OerReader& in) {
    in.skip(6);
    IpHeader header{in.byte()};
    in.skip(1 + 2 * 16);
    while (!in.failed()) {
        if (header.protocol == kIpFragment) {
            const std::uint8_t next = in.byte();
            const std::uint64_t fragment = in.number(3) & 0xFFFF;
            in.skip(4);
            header = {next, fragment >> 3, (fragment & 1) != 0};
        } else if (header.protocol == kHopOptions || header.protocol == kIpRouting ||
                   header.protocol == kFinalOptions) {
            header.protocol = in.byte();
            in.skip(std::size_t{8} * in.byte() + 6);
        } else {
            break;
        }
    }
    return header;
}

}  // namespace

std::optional<UdpDatagram> find_udp_datagram(ByteSpan ip_packet) {
    constexpr std::size_t kHeaderBytes = 8;
    OerReader in(ip_packet);
    const unsigned version = OerReader(in).byte() >> 4;
    in.require(version == 4 || version == 6);
    const IpHeader ip = version == 4 ? read_ipv4_header(in) : read_ipv6_headers(in);
    const auto source_port = static_cast<std::uint16_t>(in.number(2));
    const auto destination_port = static_cast<std::uint16_t>(in.number(2));
    const std::size_t length = in.number(2);
    in.skip(2);
    if (in.failed() || ip.protocol != kUdp || ip.fragment_offset != 0 || length < kHeaderBytes) {
        return std::nullopt;
    }
    return UdpDatagram{source_port, destination_port,
                       in.bytes(std::min(length - kHeaderBytes, in.remaining())), ip.has_more_fragments};
}

}  // namespace obu
