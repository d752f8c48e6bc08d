// Link and network headers, captures and logs, and the files of trust anchors that go with them.

#include <algorithm>

#include "fuzz.h"
#include "models/lib/wire/link.h"
#include "obusim/pki.h"
#include "platform/traffic/inputs/capture/capture_file.h"
#include "platform/traffic/inputs/capture/capture_source.h"

namespace obu::fuzz {
namespace {

constexpr std::array kLinks{LinkType::Ethernet,      LinkType::RawIp,       LinkType::Ieee80211,
                            LinkType::LinuxCooked,   LinkType::Radiotap,    LinkType::CohdaSent,
                            LinkType::CohdaReceived, LinkType::LinuxCooked2};

bool check_link(std::string_view text) {
    const ByteSpan frame = as_bytes(text);
    FUZZ_CHECK(is_inside(read_logged_packet(frame).message, frame));
    bool is_found = false;
    for (const LinkType link : kLinks) {
        for (const bool is_whole : {false, true}) {
            const auto packet = find_v2x_packet(link, frame, is_whole);
            if (!packet) {
                FUZZ_CHECK(!describe_other_traffic(link, frame, is_whole).empty());
                continue;
            }
            is_found = true;
            FUZZ_CHECK(is_inside(packet->message, frame));
            FUZZ_CHECK(!packet->psid || packet->network == Network::Wsmp);
            const Bytes written = encode_ethernet_frame(1, *packet, Hops::Single);
            const auto again = find_v2x_packet(LinkType::Ethernet, written, true);
            FUZZ_CHECK(again && again->network == packet->network);
            FUZZ_CHECK(!packet->psid || again->psid == packet->psid);
            FUZZ_CHECK(!packet->has_envelope || is_same(again->message, packet->message));
        }
    }
    return is_found;
}

/// The number of records, with one that is cut short.
std::uint64_t count_records(const MemoryFile& file) {
    CaptureStream stream(file.path());
    const auto reader = open_capture(stream);
    for (std::uint64_t number = 1; const auto record = reader->next(); ++number) {
        FUZZ_CHECK(record->number == number && record->stamp >= UnixTime::zero());
        FUZZ_CHECK(is_same(record->bytes.copy(), record->bytes));
    }
    return reader->frames_read + (reader->end == CaptureReader::End::InsideFrame ? 1 : 0);
}

bool check_capture(std::string_view text) {
    const MemoryFile file(text);
    const auto replay = [&] {
        const auto source = make_capture_source({file.path()});
        std::vector<std::uint64_t> numbers;
        SimTime time{};
        while (const auto stimulus = source->next()) {
            FUZZ_CHECK(stimulus->time >= time);
            FUZZ_CHECK(!numbers.empty() || stimulus->time < std::chrono::microseconds(1));
            time = stimulus->time;
            numbers.push_back(std::get<Frame>(stimulus->content).number);
        }
        // Every record is replayed once or counted as ignored.
        std::sort(numbers.begin(), numbers.end());
        FUZZ_CHECK(std::adjacent_find(numbers.begin(), numbers.end()) == numbers.end());
        FUZZ_CHECK(numbers.size() + source->report().ignored == count_records(file));
        return true;
    };
    return unless_refused(file.path(), replay).has_value();
}

bool check_trust_anchor(std::string_view text) {
    const MemoryFile file(text);
    const auto anchors = unless_refused(file.path(), [&] { return load_trust_anchors({file.path()}); });
    FUZZ_CHECK(!anchors || anchors->at(0).key.size() == anchors->at(0).scheme->facts().key_bytes);
    return anchors.has_value();
}

std::string little_endian(std::uint64_t value, unsigned bytes) {
    std::string text;
    for (unsigned i = 0; i < bytes; ++i) {
        text += static_cast<char>(value >> (8 * i));
    }
    return text;
}

std::string block(std::uint32_t type, std::string body) {
    body.resize((body.size() + 3) / 4 * 4);
    const std::string length = little_endian(body.size() + 12, 4);
    return little_endian(type, 4) + length + body + length;
}

std::string sized_twice(const std::string& frame) {
    return little_endian(frame.size(), 4) + little_endian(frame.size(), 4) + frame;
}

std::vector<std::string> capture_seeds(const std::string& ethernet, const std::string& radiotap,
                                       const std::string& message) {
    std::string pcap = binary("d4c3b2a1 0200 0400 00000000 00000000 ffff0000 01000000");
    for (const unsigned seconds : {10, 9, 9000}) {
        pcap += little_endian(1'700'000'000 + seconds, 8) + sized_twice(ethernet);
    }
    const std::string pcapng =
        block(0x0A0D0D0A, binary("4d3c2b1a 0100 0000 ffffffffffffffff")) +
        block(1, binary("0100 0000 ffff0000")) +
        block(1, binary("7f00 0000 00000000 0900 0100 09000000 0e00 0800 0100000000000000 00000000")) +
        block(6, binary("00000000 240a0600 00401e18") + sized_twice(ethernet)) +
        block(6, binary("01000000 fe9c9717 00002a36") + sized_twice(radiotap)) + block(9, "journal") +
        block(2, binary("0000 0000 240a0600 00411e18") + sized_twice(ethernet));
    const std::string big_endian = binary(
        "0a0d0d0a 0000001c 1a2b3c4d 00010000 ffffffffffffffff 0000001c  00000001 00000014 00010000 0000ffff"
        " 00000014  00000006 00000034 00000000 00060a24 181e4000 00000014 00000014"
        " ffffffffffff 020000000001 8947 12000501 0380 00000034");
    // One stored block, and no trailer: mutations reach the capture inside.
    const std::string gzipped = binary("1f8b 08 00 00000000 00 03 01") + little_endian(pcap.size(), 2) +
                                little_endian(~pcap.size(), 2) + pcap;
    const std::string hex_log =
        "Drive 1\r\n" + to_hex(as_bytes(message)) + "\n# noon\n03 80 01 aa\n" + to_hex(as_bytes(ethernet));
    return {pcap, pcapng, big_endian + pcapng, gzipped, message + binary("038001aa") + message, hex_log};
}

}  // namespace

Suite suite() {
    const CertificateAuthority authority(openssl_backend(), CurveId::P256, 1);
    const Credential sender = authority.issue({1, {0, 1'000'000}, {36}});
    const std::string message =
        as_text(sign_message(openssl_backend(), sender,
                             {Bytes(4), {36, 600'000'000'000'000}, false, sender.private_key})
                    .bytes);
    const std::string addresses = binary("ffffffffffff 020000000001");
    const std::string geonetworking = binary("8947 12000501") + message;
    const std::string wifi = binary("8800 0000") + addresses + binary("ffffffffffff 0000 0000 aaaa03000000");
    const std::string ethernet = addresses + geonetworking;
    const std::string radiotap = binary("0000 1100 03000000 0000000000000000 00") + wifi + geonetworking;

    std::vector<std::string> dictionary;
    for (const auto& hex : words_of(
             "0800 86dd 2328 2329 1f07 8947 88dc 8100 88a8 aaaa03000000 0a0d0d0a 4d3c2b1a 4d3cb2a1 a1b2c3d4 "
             "34cdb2a1 ffffffff 69000000 71000000 7f000000 14010000 ad0b0000 09000100")) {
        dictionary.push_back(binary(hex));
    }
    return {
        {{"link",
          check_link,
          {ethernet, radiotap, wifi + binary("88dc 0b 01 0f01ac 01 c00001 01 0401ff 03 038000"),
           addresses + binary("8100 0001 88dc 02 20 0f01ac 80 0003 038000"),
           std::string(14, 0) + geonetworking, std::string(32, 1) + ethernet,
           binary(
               "4500 0000 0000 2000 40 11 0000 0a000001 0a000002 09c4 2328 0010 0000 01 0300 20 03 038000"),
           binary("60000000 0000 2c 01") + std::string(32, 1) +
               binary("1100 0000 00000000 1f07 1f07 ffff 0000 11") + std::string(33, 0) + wifi +
               geonetworking,
           binary("88dc") + std::string(18, 0) + binary("03 02 00010002 02 0014")},
          50'000},
         {"capture", check_capture, capture_seeds(ethernet, radiotap, message), 10'000},
         {"trust_anchor",
          check_trust_anchor,
          {as_text(authority.certificate()), to_hex(sender.certificate) + "\n"},
          1000}},
        dictionary};
}

}  // namespace obu::fuzz
