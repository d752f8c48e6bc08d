#include "models/lib/wire/link.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "models/lib/wire/oer.h"
#include "models/lib/wire/udp.h"

namespace obu {
namespace {

enum EtherType : std::uint16_t {
    kNoType = 0xFFFF,
    kMaxLength8023 = 1500,
    kIpv4 = 0x0800,
    kIpv6 = 0x86DD,
    kVlan = 0x8100,
    kProviderVlan = 0x88A8,
    kOldProviderVlan = 0x9100,
    kGeoNetworking = 0x8947,
    kWsmp = 0x88DC,
};

constexpr std::size_t kAddressBytes = 6;
constexpr std::uint64_t kLlcSnap = 0xAAAA03000000;

constexpr std::uint64_t kBroadcastAddress = 0xFFFFFFFFFFFF;

/// What a link layer or a tunnel carries.
struct LinkPayload {
    std::uint64_t type = kNoType;
    ByteSpan bytes;
    Direction direction = Direction::Unmarked;
};

LinkPayload marked(LinkPayload payload, bool is_sent) {
    payload.direction = is_sent ? Direction::Sent : Direction::Received;
    return payload;
}

std::uint32_t read_little_endian(OerReader& in, std::size_t count) {
    std::uint32_t value = 0;
    unsigned shift = 0;
    for (const std::uint8_t byte : in.bytes(count)) {
        value |= std::uint32_t{byte} << shift;
        shift += 8;
    }
    return value;
}

std::uint64_t read_snap_type(OerReader& in) {
    return in.number(6) == kLlcSnap ? in.number(2) : std::uint64_t{kNoType};
}

LinkPayload read_payload(OerReader& in, std::uint64_t type) {
    while (!in.failed()) {
        if (type == kVlan || type == kProviderVlan || type == kOldProviderVlan) {
            in.skip(2);
            type = in.number(2);
        } else if (type <= kMaxLength8023) {
            type = read_snap_type(in);
        } else {
            return {type, in.rest()};
        }
    }
    return {};
}

LinkPayload read_ethernet(ByteSpan frame, std::size_t bytes_before) {
    OerReader in(frame);
    in.skip(bytes_before + 2 * kAddressBytes);
    return read_payload(in, in.number(2));
}

constexpr unsigned kCookedOutgoing = 4;

LinkPayload read_cooked(ByteSpan frame, bool /*is_whole*/) {
    OerReader in(frame);
    const bool is_sent = in.number(2) == kCookedOutgoing;
    in.skip(12);
    return marked(read_payload(in, in.number(2)), is_sent);
}

LinkPayload read_cooked2(ByteSpan frame, bool /*is_whole*/) {
    OerReader in(frame);
    const std::uint64_t type = in.number(2);
    in.skip(8);
    const bool is_sent = in.byte() == kCookedOutgoing;
    in.skip(9);
    return marked(read_payload(in, type), is_sent);
}

/// Either version; the packet itself says which.
LinkPayload read_raw_ip(ByteSpan frame, bool /*is_whole*/) {
    return {kIpv4, frame};
}

/// Radiotap's flags.
enum : std::uint8_t { kHasChecksum = 0x10, kHeaderIsPadded = 0x20, kChecksumFailed = 0x40 };

LinkPayload read_80211(ByteSpan frame, std::uint8_t radio_flags) {
    enum : std::uint8_t { kKindMask = 0x4F, kDataWithBody = 0x08, kQos = 0x80 };
    enum : std::uint8_t { kFourAddresses = 0x03, kProtected = 0x40, kOrder = 0x80 };
    constexpr std::size_t kChecksumBytes = 4;

    OerReader control(frame);
    const std::uint8_t kind = control.byte();
    const std::uint8_t flags = control.byte();
    if ((kind & kKindMask) != kDataWithBody || (flags & kProtected) != 0 ||
        (radio_flags & kChecksumFailed) != 0) {
        return {};
    }
    const std::size_t qos_bytes = (kind & kQos) == 0 ? 0 : (flags & kOrder) == 0 ? 2 : 6;
    const std::size_t header_bytes =
        24 + ((flags & kFourAddresses) == kFourAddresses ? kAddressBytes : 0) + qos_bytes;

    OerReader in(frame);
    const ByteSpan header = in.bytes(header_bytes);
    in.skip((radio_flags & kHeaderIsPadded) != 0 ? header_bytes % 4 : 0);
    const bool has_checksum = (radio_flags & kHasChecksum) != 0;
    // A frame too short for its checksum wraps the count round, and fails.
    const ByteSpan body = in.bytes(in.remaining() - (has_checksum ? kChecksumBytes : 0));
    if (in.failed() ||
        (has_checksum && read_little_endian(in, kChecksumBytes) !=
                             crc32_z(crc32_z(0, header.data(), header.size()), body.data(), body.size()))) {
        return {};
    }

    // In the 5.9 GHz band the EtherType may also stand with no LLC header before it.
    OerReader llc(body);
    const bool has_llc = !body.empty() && body[0] == kLlcSnap >> 40;
    return read_payload(llc, has_llc ? read_snap_type(llc) : llc.number(2));
}

LinkPayload read_radiotap(ByteSpan frame, bool is_whole) {
    enum : std::uint32_t { kHasTimer = 1, kHasFlags = 2, kHasSendFlags = 0x8000, kAnotherWord = 0x80000000 };
    constexpr std::size_t kTimerBytes = 8;

    OerReader in(frame);
    in.skip(2);
    const std::size_t length = read_little_endian(in, 2);
    const std::uint32_t present = read_little_endian(in, 4);
    for (std::uint32_t word = present; (word & kAnotherWord) != 0;) {
        word = read_little_endian(in, 4);
    }
    if ((present & kHasTimer) != 0) {
        const std::size_t alignment = in.since(frame.data()).size() % kTimerBytes;
        in.skip(alignment + kTimerBytes);
    }
    const std::uint8_t flags = (present & kHasFlags) != 0 ? in.byte() : 0;
    if (in.failed() || length < in.since(frame.data()).size() || length > frame.size()) {
        return {};
    }
    const LinkPayload payload = read_80211(frame.subspan(length), is_whole ? flags : flags & ~kHasChecksum);
    // Linux gives these flags only to the frames that it has sent.
    return (present & kHasSendFlags) != 0 ? marked(payload, true) : payload;
}

struct LinkLayer {
    LinkType type;
    LinkPayload (*read)(ByteSpan frame, bool is_whole);
};

constexpr std::array<LinkLayer, 10> kLinkLayers{{
    {LinkType::Ethernet, [](ByteSpan frame, bool) { return read_ethernet(frame, 0); }},
    {LinkType::RawIp, read_raw_ip},
    {LinkType::Ieee80211, [](ByteSpan frame, bool) { return read_80211(frame, 0); }},
    {LinkType::LinuxCooked, read_cooked},
    {LinkType::Radiotap, read_radiotap},
    {LinkType::CohdaSent, [](ByteSpan frame, bool) { return marked(read_ethernet(frame, 16), true); }},
    {LinkType::CohdaReceived, [](ByteSpan frame, bool) { return marked(read_ethernet(frame, 32), false); }},
    {LinkType::Ipv4, read_raw_ip},
    {LinkType::Ipv6, read_raw_ip},
    {LinkType::LinuxCooked2, read_cooked2},
}};

LinkPayload read_link(LinkType link, ByteSpan frame, bool is_whole) {
    for (const LinkLayer& layer : kLinkLayers) {
        if (layer.type == link) {
            return layer.read(frame, is_whole);
        }
    }
    return {};
}

/// As C-V2X units pass packets to and from their modem: one byte, and then WSMP.
LinkPayload read_cv2x_tunnel(const UdpDatagram& datagram, bool is_whole) {
    enum : std::uint16_t { kReceivedPort = 9000, kSentPort = 9001 };
    const std::uint16_t port = datagram.destination_port;
    if ((port != kReceivedPort && port != kSentPort) || datagram.payload.empty()) {
        return {};
    }
    // Many other programs use these ports.
    const ByteSpan packet = datagram.payload.subspan(1);
    const auto bytes = wsmp_packet_bytes(packet);
    if (!bytes || (is_whole && *bytes > packet.size())) {
        return {};
    }
    return marked({kWsmp, packet}, port == kSentPort);
}

/// The Commsignia Capture Protocol, as Wireshark reads it: a kind, a time, radio data and an 802.11 frame.
LinkPayload read_commsignia_tunnel(const UdpDatagram& datagram, bool /*is_whole*/) {
    constexpr std::uint16_t kPort = 7943;
    constexpr std::size_t kTimeBytes = 8;
    struct Kind {
        std::uint8_t code;
        std::size_t radio_bytes;
        bool is_sent;
    };
    // On 802.11p, and on C-V2X.
    constexpr std::array<Kind, 4> kKinds{
        {{0x11, 25, false}, {0x12, 20, true}, {0x17, 5, false}, {0x18, 22, true}}};
    if (datagram.destination_port != kPort && datagram.source_port != kPort) {
        return {};
    }
    OerReader in(datagram.payload);
    const std::uint8_t code = in.byte();
    for (const Kind& kind : kKinds) {
        if (kind.code == code) {
            in.skip(kTimeBytes + kind.radio_bytes);
            return marked(read_80211(in.rest(), 0), kind.is_sent);
        }
    }
    return {};
}

constexpr std::array kUdpTunnels{read_cv2x_tunnel, read_commsignia_tunnel};

bool is_ip(const LinkPayload& payload) {
    return payload.type == kIpv4 || payload.type == kIpv6;
}

std::optional<V2xPacket> read_network(const LinkPayload& payload) {
    if (payload.type != kGeoNetworking && payload.type != kWsmp) {
        return std::nullopt;
    }
    V2xPacket packet = payload.type == kWsmp ? read_wsmp(payload.bytes) : read_geonetworking(payload.bytes);
    packet.direction = payload.direction;
    return packet;
}

}  // namespace

std::optional<LinkType> supported_link_type(int pcap_link_type) {
    for (const LinkLayer& layer : kLinkLayers) {
        if (static_cast<int>(layer.type) == pcap_link_type) {
            return layer.type;
        }
    }
    return std::nullopt;
}

std::optional<V2xPacket> find_v2x_packet(LinkType link, ByteSpan frame, bool is_whole) {
    const LinkPayload payload = read_link(link, frame, is_whole);
    const auto datagram = is_ip(payload) ? find_udp_datagram(payload.bytes) : std::nullopt;
    if (!datagram) {
        return read_network(payload);
    }
    // The tunnel's direction counts, not the link's: a unit sends out what its radio has received.
    for (const auto read_tunnel : kUdpTunnels) {
        if (auto packet = read_network(read_tunnel(*datagram, is_whole && !datagram->is_fragment))) {
            packet->is_fragment = datagram->is_fragment;
            return packet;
        }
    }
    return std::nullopt;
}

std::string describe_other_traffic(LinkType link, ByteSpan frame, bool is_whole) {
    const LinkPayload payload = read_link(link, frame, is_whole);
    if (!is_ip(payload)) {
        return payload.type == kNoType ? "with no EtherType in the clear"
                                       : fmt::format("of EtherType {:#06x}", payload.type);
    }
    const auto datagram = find_udp_datagram(payload.bytes);
    return datagram ? fmt::format("of UDP to port {}", datagram->destination_port)
                    : "of IP with no UDP header";
}

V2xPacket read_logged_packet(ByteSpan entry) {
    // Version 1 of the basic header, before a common header or a secured packet, and its reserved byte.
    constexpr std::array<std::uint64_t, 2> kGeoNetworkingStarts{0x1100, 0x1200};
    if (OerReader(entry).number(kAddressBytes) == kBroadcastAddress) {
        return read_network(read_ethernet(entry, 0)).value_or(V2xPacket{Network::Wsmp, entry});
    }
    const std::uint64_t start = OerReader(entry).number(2);
    if (std::count(kGeoNetworkingStarts.begin(), kGeoNetworkingStarts.end(), start) > 0) {
        return read_geonetworking(entry);
    }
    // The older WSMP and the older secured messages start alike, and only the length tells them apart.
    const bool is_older = start >> 8 == kOlderEtsiVersion;
    if (const auto bytes = wsmp_packet_bytes(entry); bytes && (!is_older || *bytes == entry.size())) {
        return read_wsmp(entry);
    }
    const SecuredMessage message = parse_secured_message(entry);
    const bool is_european = is_older || (message.kind == SecuredMessage::Kind::Signed &&
                                          parse_geonetworking_header(message.signed_data.payload));
    // A bare SAE J2735 frame starts with its message id, which is below 256.
    const bool is_bare = start > 0 && start < 256;
    return {is_european ? Network::GeoNetworking : Network::Wsmp, entry, !is_bare};
}

Bytes encode_ethernet_frame(std::uint64_t source_address, const V2xPacket& packet, Hops hops) {
    Bytes frame;
    OerWriter out(frame);
    out.number(kBroadcastAddress, kAddressBytes);
    out.number(source_address, kAddressBytes);
    if (packet.network == Network::Wsmp) {
        out.number(kWsmp, 2);
        write_wsmp(out, packet);
    } else {
        out.number(kGeoNetworking, 2);
        write_geonetworking(out, packet, hops);
    }
    return frame;
}

}  // namespace obu
