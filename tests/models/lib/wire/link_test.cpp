#include "models/lib/wire/link.h"

#include <gtest/gtest.h>

#include "obusim/random.h"
#include "tests/support/hex.h"

namespace obu {
namespace {

using test::hex;

const std::string kEthernet = "ff*6 02*6 ";
const std::string kSecured = " 8947 12000501 0380 01aa";
const std::string kLlc = " aaaa03000000";
const std::string kQosData = " 8800 0000 ff*6 02*6 ff*6 0000 2000";
/// Of kQosData, kLlc and kSecured, by Python's zlib.
const std::string kChecksum = " d71d94c2";

std::string radiotap(const std::string& flags) {
    return "0000 0900 02000000 " + flags;
}

const std::string kWsm = " 03 00 20 04 038001aa";
/// UDP to port 9000, and to port 7943 with a length that the frame's end cuts.
const std::string kCv2x = " 09c4 2328 0011 0000 01" + kWsm;
const std::string kCommsignia = " 09c4 1f07 ffff 0000";
const std::string kIpv4 = " 4500 0000 0000 4000 40 11 0000 0a*8";

std::string found(LinkType link, const std::string& frame, bool is_whole = true) {
    const Bytes bytes = hex(frame);
    const auto packet = find_v2x_packet(link, bytes, is_whole);
    return packet ? to_hex(packet->message) : "ignored";
}

const std::vector<std::pair<LinkType, std::string>> kFrames{
    {LinkType::Ethernet, kEthernet + kSecured},
    {LinkType::Ethernet, kEthernet + "8947 02000501 038001aa"},
    {LinkType::Ethernet, kEthernet + "88a8 0001 8100 0005" + kSecured},
    {LinkType::Ethernet, kEthernet + "0010" + kLlc + kSecured},
    {LinkType::Ethernet, kEthernet + "88dc 03 00 20 04 038001aa 00*20"},
    {LinkType::Ethernet, kEthernet + "88dc 0b 03 0f01ac 10010c 040194 00 20 8004 038001aa"},
    {LinkType::Ethernet, kEthernet + "88dc 03 01 20 01 170100 04 038001aa"},
    {LinkType::Ethernet, kEthernet + "88dc 03 02 00010002 04 038001aa"},
    {LinkType::Ethernet, kEthernet + "88dc 02 20 0f01ac 80 0004 038001aa"},
    {LinkType::LinuxCooked, "0001 0001 0006 02*8" + kSecured},
    {LinkType::LinuxCooked, "0001 0001 0006 02*8 0004" + kLlc + kSecured},
    {LinkType::LinuxCooked2, "8947 0000 00000002 0001 01 06 02*8 12000501 038001aa"},
    {LinkType::Ieee80211, "0800 0000 ff*6 02*6 ff*6 0000" + kLlc + kSecured},
    {LinkType::Ieee80211, kQosData + kSecured},
    {LinkType::Ieee80211, "8883 0000 ff*6 02*6 ff*6 0000 02*6 2000 00*4" + kLlc + kSecured},
    {LinkType::CohdaReceived, "01*32 " + kEthernet + kSecured},
    {LinkType::CohdaSent, "01*16 " + kEthernet + kSecured},
    {LinkType::RawIp, kIpv4 + kCv2x + " ee*4"},
    {LinkType::Ipv4, "4600 0000 0000 0000 40 11 0000 0a*8 01*4" + kCv2x},
    {LinkType::Ipv6, "60000000 0000 00 01 fe*32 3c01 00*14 2c00 00*6 1100 0000 00*4" + kCv2x},
    {LinkType::Ethernet, kEthernet + "8100 0005 86dd 60000000 0011 11 01 fe*32" + kCv2x},
    {LinkType::RawIp, kIpv4 + kCommsignia + " 11 00*33" + kQosData + " 88dc" + kWsm},
    {LinkType::RawIp, kIpv4 + kCommsignia + " 17 00*13" + kQosData + kLlc + kSecured},
    {LinkType::Radiotap, "0000 0800 00000000" + kQosData + kLlc + kSecured},
    {LinkType::Radiotap, radiotap("10") + kQosData + kLlc + kSecured + kChecksum},
    {LinkType::Radiotap, radiotap("30") + kQosData + " 0000" + kLlc + kSecured + kChecksum},
    {LinkType::Radiotap, "0000 1900 03000080 00000000 40*4 40*8 10" + kQosData + kLlc + kSecured + kChecksum},
};

TEST(Link, TheMessageIsFoundUnderEveryHeader) {
    for (const auto& [link, frame] : kFrames) {
        EXPECT_EQ(found(link, frame), "038001aa") << frame;
    }
}

TEST(Link, OtherTrafficAndWrongChecksumsAreIgnored) {
    EXPECT_EQ(found(LinkType::Ethernet, kEthernet + "0806 00*28"), "ignored");
    EXPECT_EQ(found(LinkType::Ethernet, "ff*9"), "ignored");
    EXPECT_EQ(found(LinkType::Ieee80211, "d400 0000 02*6"), "ignored");
    EXPECT_EQ(found(LinkType::Ieee80211, "0840 0000 ff*6 02*6 ff*6 0000" + kLlc + kSecured), "ignored");
    EXPECT_EQ(found(LinkType::Radiotap, radiotap("10") + kQosData + kLlc + kSecured + " 00*4"), "ignored");
    EXPECT_EQ(found(LinkType::Radiotap, radiotap("40") + kQosData + kLlc + kSecured), "ignored");
}

TEST(Link, UdpThatIsNoV2xTunnelIsIgnored) {
    for (const std::string& packet : {
             (kIpv4 + " 09c4 0035 0011 0000 01").append(kWsm),
             kIpv4 + " 09c4 2328 0011 0000 01 03 00 20 05 038001aa",
             kIpv4 + " 09c4 2328 000d 0000 68656c6c6f",
             kIpv4 + kCommsignia + " 13 00*45",
             "4500 0000 0000 00b9 40 11 0000 0a*8" + kCv2x,
             "4500 0000 0000 0000 40 06 0000 0a*8" + kCv2x,
         }) {
        EXPECT_EQ(found(LinkType::RawIp, packet), "ignored") << packet;
    }
}

TEST(Link, ALogsEntryIsKnownByItsStart) {
    for (const std::string& entry : {std::string("038001aa"), kWsm, std::string("02 20 80 0004 038001aa"),
                                     std::string("12000501 038001aa"), kEthernet + kSecured}) {
        EXPECT_EQ(to_hex(read_logged_packet(hex(entry)).message), "038001aa") << entry;
    }
    const Bytes older = hex("02 20 80 0001 aabb");
    EXPECT_EQ(read_logged_packet(older).message.size(), older.size());
    EXPECT_FALSE(read_logged_packet(hex("0014 25 00*37")).has_envelope);
}

TEST(Link, AFrameCutByTheSnapLengthHasNoChecksumToFail) {
    EXPECT_EQ(found(LinkType::Radiotap, radiotap("10") + kQosData + kLlc + kSecured, false), "038001aa");
}

TEST(Link, PacketsWithNoEnvelopeAreToldApart) {
    for (const char* packet : {"8947 11000501 2050", "88dc 03 00 20 02 0014"}) {
        const Bytes frame = hex(kEthernet + packet);
        EXPECT_FALSE(find_v2x_packet(LinkType::Ethernet, frame, true).value().has_envelope) << packet;
    }
}

TEST(Link, PsidsTakeOneToFourBytes) {
    const std::vector<std::pair<Psid, std::string>> encodings{
        {32, "20"}, {131, "8003"}, {0x407F, "bfff"}, {0x4080, "c00000"}, {0x204097, "e0000017"}};
    const Bytes message = hex("03*200");
    const std::string header = kEthernet + "88dc 0300 ";
    for (const auto& [psid, encoded] : encodings) {
        const Bytes frame =
            encode_ethernet_frame(0x020202020202, {Network::Wsmp, message, true, psid}, Hops::Single);
        EXPECT_EQ(frame, hex(header + encoded + " 80c8 03*200"));
        EXPECT_EQ(find_v2x_packet(LinkType::Ethernet, frame, true).value().psid, psid);
    }
}

TEST(Link, NoDamageMakesTheMessageLeaveTheFrame) {
    RandomStream random(3, "damage");
    for (const auto& [link, text] : kFrames) {
        const Bytes original = hex(text);
        for (unsigned round = 0; round < 3000; ++round) {
            Bytes frame = original;
            frame[random.below(frame.size())] = static_cast<std::uint8_t>(random.next());
            const ByteSpan kept(frame.data(), random.below(frame.size() + 1));
            const auto packet = find_v2x_packet(link, kept, random.chance(0.5));
            ASSERT_TRUE(!packet ||
                        (packet->message.begin() >= kept.begin() && packet->message.end() <= kept.end()));
        }
    }
}

}  // namespace
}  // namespace obu
