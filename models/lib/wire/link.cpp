#include "models/lib/wire/link.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "models/lib/wire/oer.h"
#include "obusim/message_writer.h"

namespace obu {
namespace {

enum EtherType : std::uint16_t {
    kNoType = 0xFFFF,
    kMaxLength8023 = 1500,
    kVlan = 0x8100,
    kProviderVlan = 0x88A8,
    kOldProviderVlan = 0x9100,
    kGeoNetworking = 0x8947,
    kWsmp = 0x88DC,
};

constexpr std::size_t kAddressBytes = 6;
constexpr std::uint64_t kLlcSnap = 0xAAAA03000000;

/// The GeoNetworking basic header's version and next header.
constexpr unsigned kBasicVersion = 1;
constexpr unsigned kCommonHeaderFollows = 1;
constexpr unsigned kSecuredPacketFollows = 2;

constexpr unsigned kWsmpVersion = 3;
/// The least PSID that takes one, two, three and four bytes (IEEE 1609.12).
constexpr std::array<Psid, 4> kPsidBase{0, 0x80, 0x4080, 0x204080};
constexpr Psid kMaxWsmpPsid = 0x1020407F;

std::uint32_t read_little_endian(OerReader& in, std::size_t count) {
    std::uint32_t value = 0;
    unsigned shift = 0;
    for (const std::uint8_t byte : in.bytes(count)) {
        value |= std::uint32_t{byte} << shift;
        shift += 8;
    }
    return value;
}

/// Each leading one bit of its first byte announces another byte.
Psid read_psid(OerReader& in) {
    const std::uint8_t first = in.byte();
    std::size_t more = 0;
    while (more < kPsidBase.size() && (first & (0x80 >> more)) != 0) {
        ++more;
    }
    in.require(more < kPsidBase.size());
    return in.failed() ? 0
                       : kPsidBase[more] +
                             static_cast<Psid>((first & (0x7FU >> more)) << (8 * more) | in.number(more));
}

void write_psid(OerWriter& out, Psid psid) {
    const std::size_t more =
        std::upper_bound(kPsidBase.begin(), kPsidBase.end(), psid) - kPsidBase.begin() - 1;
    const std::uint32_t leading_ones = (0xFF00U >> more & 0xFF) << (8 * more);
    out.number(leading_ones | (psid - kPsidBase[more]), more + 1);
}

std::size_t read_wsmp_length(OerReader& in) {
    const std::size_t first = in.byte();
    return first < 0x80 ? first : (first & 0x7F) << 8 | in.byte();
}

void skip_wsmp_extensions(OerReader& in) {
    for (std::size_t left = read_wsmp_length(in); left > 0 && !in.failed(); --left) {
        in.skip(1);
        in.skip(read_wsmp_length(in));
    }
}

/// IEEE 1609.3-2016 and later. Gives the message's length.
std::size_t read_wsmp_header(OerReader& in, V2xPacket& packet) {
    constexpr std::uint8_t kHasOptions = 0x08;
    enum : std::uint8_t { kHasExtensions = 1, kHasPorts = 2 };
    const std::uint8_t first = in.byte();
    in.require((first & ~kHasOptions) == kWsmpVersion);
    if ((first & kHasOptions) != 0) {
        skip_wsmp_extensions(in);
    }
    const std::uint8_t transport = in.byte();
    in.require(transport <= (kHasExtensions | kHasPorts));
    if ((transport & kHasPorts) != 0) {
        in.skip(4);
    } else {
        packet.psid = read_psid(in);
    }
    if ((transport & kHasExtensions) != 0) {
        skip_wsmp_extensions(in);
    }
    return read_wsmp_length(in);
}

/// IEEE 1609.3-2010. Gives the message's length.
std::size_t read_older_wsmp_header(OerReader& in, V2xPacket& packet) {
    constexpr std::uint8_t kMessageElement = 128;
    in.skip(1);
    packet.psid = read_psid(in);
    while (in.byte() < kMessageElement && !in.failed()) {
        in.skip(in.byte());
    }
    return in.number(2) & 0x0FFF;
}

V2xPacket read_wsmp(ByteSpan bytes) {
    V2xPacket packet{Network::Wsmp};
    OerReader in(bytes);
    const bool is_older = !bytes.empty() && bytes[0] == kWsmpVersion - 1;
    const std::size_t length = is_older ? read_older_wsmp_header(in, packet) : read_wsmp_header(in, packet);
    if (in.failed()) {
        return {Network::Wsmp, bytes};
    }
    packet.message = in.bytes(std::min(length, in.remaining()));
    // WSMP has no flag for it, but a bare SAE J2735 frame starts with the zero high byte of its message id.
    packet.has_envelope = packet.message.empty() || packet.message[0] != 0;
    return packet;
}

V2xPacket read_geonetworking(ByteSpan bytes) {
    OerReader in(bytes);
    const unsigned first = in.byte();
    const unsigned next_header = first & 0x0F;
    in.skip(3);
    if (in.failed() || first >> 4 > kBasicVersion || next_header > kSecuredPacketFollows) {
        return {Network::GeoNetworking, bytes};
    }
    return {Network::GeoNetworking, in.rest(), next_header == kSecuredPacketFollows};
}

std::uint64_t read_snap_type(OerReader& in) {
    return in.number(6) == kLlcSnap ? in.number(2) : std::uint64_t{kNoType};
}

std::optional<V2xPacket> read_network(OerReader& in, std::uint64_t type) {
    while (!in.failed()) {
        if (type == kGeoNetworking) {
            return read_geonetworking(in.rest());
        }
        if (type == kWsmp) {
            return read_wsmp(in.rest());
        }
        if (type == kVlan || type == kProviderVlan || type == kOldProviderVlan) {
            in.skip(2);
            type = in.number(2);
        } else if (type <= kMaxLength8023) {
            type = read_snap_type(in);
        } else {
            break;
        }
    }
    return std::nullopt;
}

/// Radiotap's flags.
enum : std::uint8_t { kHasChecksum = 0x10, kHeaderIsPadded = 0x20, kChecksumFailed = 0x40 };

std::optional<V2xPacket> read_80211(ByteSpan frame, std::uint8_t radio_flags) {
    enum : std::uint8_t { kKindMask = 0x4F, kDataWithBody = 0x08, kQos = 0x80 };
    enum : std::uint8_t { kFourAddresses = 0x03, kProtected = 0x40, kOrder = 0x80 };
    constexpr std::size_t kChecksumBytes = 4;

    OerReader control(frame);
    const std::uint8_t kind = control.byte();
    const std::uint8_t flags = control.byte();
    if ((kind & kKindMask) != kDataWithBody || (flags & kProtected) != 0 ||
        (radio_flags & kChecksumFailed) != 0) {
        return std::nullopt;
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
        return std::nullopt;
    }

    // In the 5.9 GHz band the EtherType may also stand with no LLC header before it.
    OerReader llc(body);
    const bool has_llc = !body.empty() && body[0] == kLlcSnap >> 40;
    return read_network(llc, has_llc ? read_snap_type(llc) : llc.number(2));
}

std::optional<V2xPacket> read_radiotap(ByteSpan frame, bool is_whole) {
    enum : std::uint32_t { kHasTimer = 1, kHasFlags = 2, kAnotherWord = 0x80000000 };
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
        return std::nullopt;
    }
    return read_80211(frame.subspan(length), is_whole ? flags : flags & ~kHasChecksum);
}

void write_wsmp(OerWriter& out, Psid psid, ByteSpan message) {
    out.number(kWsmp, 2);
    out.byte(kWsmpVersion);
    out.byte(0);  // addressed by PSID
    write_psid(out, std::min(psid, kMaxWsmpPsid));
    if (message.size() < 0x80) {
        out.number(message.size(), 1);
    } else {
        out.number(0x8000 | message.size(), 2);
    }
    out.bytes(message);
}

}  // namespace

std::optional<LinkType> supported_link_type(int pcap_link_type) {
    for (const LinkType link : {LinkType::Ethernet, LinkType::Ieee80211, LinkType::LinuxCooked,
                                LinkType::Radiotap, LinkType::LinuxCooked2}) {
        if (static_cast<int>(link) == pcap_link_type) {
            return link;
        }
    }
    return std::nullopt;
}

std::optional<V2xPacket> find_v2x_packet(LinkType link, ByteSpan frame, bool is_whole) {
    OerReader in(frame);
    switch (link) {
        case LinkType::Ethernet:
            in.skip(2 * kAddressBytes);
            return read_network(in, in.number(2));
        case LinkType::LinuxCooked:
            in.skip(14);
            return read_network(in, in.number(2));
        case LinkType::LinuxCooked2: {
            const std::uint64_t type = in.number(2);
            in.skip(18);
            return read_network(in, type);
        }
        case LinkType::Ieee80211:
            return read_80211(frame, 0);
        case LinkType::Radiotap:
            return read_radiotap(frame, is_whole);
    }
    return std::nullopt;
}

Bytes encode_ethernet_frame(std::uint64_t source_address, const V2xPacket& packet, Hops hops) {
    constexpr std::uint64_t kBroadcast = 0xFFFFFFFFFFFF;
    constexpr std::uint8_t kLifetimeOfOneSecond = 0x05;
    constexpr Psid kBsm = 32;
    Bytes frame;
    OerWriter out(frame);
    out.number(kBroadcast, kAddressBytes);
    out.number(source_address, kAddressBytes);
    if (packet.network == Network::Wsmp) {
        write_wsmp(out, packet.psid.value_or(kBsm),
                   packet.has_envelope ? packet.message : ByteSpan(encode_unsecured_message(packet.message)));
        return frame;
    }
    out.number(kGeoNetworking, 2);
    out.byte(kBasicVersion << 4 | (packet.has_envelope ? kSecuredPacketFollows : kCommonHeaderFollows));
    out.byte(0);
    out.byte(kLifetimeOfOneSecond);
    out.byte(hop_limit(hops));
    out.bytes(packet.message);
    return frame;
}

}  // namespace obu
