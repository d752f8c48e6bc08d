#include "models/lib/wire/network_headers.h"

#include <algorithm>
#include <array>

#include "obusim/message_writer.h"

namespace obu {
namespace {

/// The GeoNetworking basic header's version and next header.
constexpr unsigned kBasicVersion = 1;
constexpr unsigned kCommonHeaderFollows = 1;
constexpr unsigned kSecuredPacketFollows = 2;

constexpr unsigned kWsmpVersion = 3;
/// The least PSID that takes one, two, three and four bytes (IEEE 1609.12).
constexpr std::array<Psid, 4> kPsidBase{0, 0x80, 0x4080, 0x204080};
constexpr Psid kMaxWsmpPsid = 0x1020407F;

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

std::size_t read_any_wsmp_header(OerReader& in, V2xPacket& packet) {
    const bool is_older = OerReader(in).byte() == kWsmpVersion - 1;
    return is_older ? read_older_wsmp_header(in, packet) : read_wsmp_header(in, packet);
}

}  // namespace

V2xPacket read_wsmp(ByteSpan bytes) {
    V2xPacket packet{Network::Wsmp};
    OerReader in(bytes);
    const std::size_t length = read_any_wsmp_header(in, packet);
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

std::optional<std::size_t> wsmp_packet_bytes(ByteSpan bytes) {
    V2xPacket packet;
    OerReader in(bytes);
    const std::size_t length = read_any_wsmp_header(in, packet);
    return in.failed() || length == 0 ? std::nullopt : std::optional(in.since(bytes.data()).size() + length);
}

void write_wsmp(OerWriter& out, const V2xPacket& packet) {
    constexpr Psid kBsm = 32;
    const Bytes message =
        packet.has_envelope ? packet.message.copy() : encode_unsecured_message(packet.message);
    out.byte(kWsmpVersion);
    out.byte(0);  // addressed by PSID
    write_psid(out, std::min(packet.psid.value_or(kBsm), kMaxWsmpPsid));
    if (message.size() < 0x80) {
        out.number(message.size(), 1);
    } else {
        out.number(0x8000 | message.size(), 2);
    }
    out.bytes(message);
}

void write_geonetworking(OerWriter& out, const V2xPacket& packet, Hops hops) {
    constexpr std::uint8_t kLifetimeOfOneSecond = 0x05;
    out.byte(kBasicVersion << 4 | (packet.has_envelope ? kSecuredPacketFollows : kCommonHeaderFollows));
    out.byte(0);
    out.byte(kLifetimeOfOneSecond);
    out.byte(hop_limit(hops));
    out.bytes(packet.message);
}

}  // namespace obu
