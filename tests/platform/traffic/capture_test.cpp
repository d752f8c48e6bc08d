#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "models/lib/wire/geonetworking.h"
#include "obusim/errors.h"
#include "obusim/pki.h"
#include "platform/traffic/inputs/capture/capture_source.h"
#include "platform/traffic/inputs/capture/capture_writer.h"
#include "software_verifier.h"
#include "tests/support/hex.h"
#include "tests/support/test_files.h"

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace obu {
namespace {

using namespace std::chrono_literals;
using test::hex;
using Numbers = std::vector<std::uint64_t>;
using Times = std::vector<SimTime>;

struct Replay {
    explicit Replay(const CaptureParams& params) {
        const auto source = make_capture_source(params);
        while (auto stimulus = source->next()) {
            times.push_back(stimulus->time);
            frames.push_back(std::get<Frame>(stimulus->content));
            numbers.push_back(frames.back().number);
        }
        epoch = source->epoch();
        report = source->report();
    }

    Times times;
    std::vector<Frame> frames;
    Numbers numbers;
    Time64 epoch = 0;
    SourceReport report;
};

const std::string kV2x = "ff*6 02*6 8947 12000501 038001aa";
const std::string kArp = "ff*6 02*6 0806 00*28";
/// Noon on 1 January 2024.
constexpr std::chrono::seconds kNoon{1'704'110'400};

/// Writes a big-endian pcap file by hand.
class Capture : public testing::Test {
protected:
    void add(std::chrono::microseconds after_noon, const Bytes& frame = hex(kV2x), std::size_t cut = 0) {
        const auto stamp = static_cast<std::uint64_t>((kNoon + after_noon).count());
        for (const std::uint64_t field :
             {stamp / 1'000'000, stamp % 1'000'000, frame.size() - cut, frame.size()}) {
            for (const int shift : {24, 16, 8, 0}) {
                content.push_back(static_cast<std::uint8_t>(field >> shift));
            }
        }
        append(content, {frame.data(), frame.size() - cut});
    }

    CaptureParams params() const {
        return {folder.write("road.pcap", std::string(content.begin(), content.end()))};
    }

    static std::string refusal(const CaptureParams& params) {
        try {
            return std::to_string(Replay(params).frames.size()) + " frames";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    test::TemporaryFolder folder;
    Bytes content = hex("a1b2c3d4 00020004 00*8 0000ffff 00000001");
};

TEST_F(Capture, TimeStartsAtTheFirstV2xFrameAndOtherTrafficIsCounted) {
    add(-5s, hex(kArp));
    add(0s);
    add(250ms);
    add(1s, hex(kArp));
    const Replay replay(params());
    EXPECT_EQ(replay.numbers, (Numbers{2, 3}));
    EXPECT_EQ(replay.times, (Times{0s, 250ms}));
    EXPECT_EQ(replay.epoch, ((20 * 365 + 5) * 86'400 + 43'200 + 5) * Time64{1'000'000});
    EXPECT_EQ(replay.report.ignored, 2U);
    EXPECT_TRUE(replay.report.notices.empty());
}

TEST_F(Capture, UnorderedFramesAreSortedAndEqualStampsKeepTheirOrder) {
    for (const auto time : {30s, 10s, 20s, 10s}) {
        add(time);
    }
    const Replay replay(params());
    EXPECT_EQ(replay.numbers, (Numbers{2, 4, 3, 1}));
    EXPECT_EQ(replay.times, (Times{0s, 0s, 10s, 20s}));
    EXPECT_MENTIONS(replay.report.notices.at(0), "in order of time: 3 frames, from frame 2");
}

TEST_F(Capture, AJumpOfTheClockEitherWayBecomesAPause) {
    add(-kNoon);
    add(-kNoon + 100ms);
    add(0s);
    add(100ms);
    add(-200 * 24h);
    const Replay replay(params());
    EXPECT_EQ(replay.times, (Times{0s, 100ms, 1100ms, 1200ms, 2200ms}));
    EXPECT_MENTIONS(replay.report.notices.at(0), "pause of 1 s: 2 frames, from frame 3");
}

TEST_F(Capture, AClockSetBackBeyondTheReorderingBufferMakesNoBurst) {
    const Bytes frame = hex(kV2x);
    for (int i = 0; i < 40'000; ++i) {
        add(i % 20'000 * 1ms, frame);
    }
    const Replay replay(params());
    ASSERT_EQ(replay.times.size(), 40'000U);
    for (std::size_t i = 1; i < replay.times.size(); ++i) {
        ASSERT_EQ(replay.times[i] - replay.times[i - 1], i == 20'000 ? 1000ms : 1ms) << i;
    }
}

TEST_F(Capture, SpeedDividesTimeAndDurationAndWarmUpBoundTheReport) {
    for (const auto time : {0s, 4s, 8s}) {
        add(time, hex(kArp));
        add(time);
    }
    const Replay replay({params().file, 4, 2s, 1s});
    EXPECT_EQ(replay.times, (Times{0s, 1s}));
    EXPECT_EQ(replay.report.ignored, 1U);
    EXPECT_MENTIONS(replay.report.notices.at(0), "the run ended before frame 6");
}

TEST_F(Capture, AReplayTooLongForSimulatedTimeIsRefused) {
    add(0s);
    add(1h);
    EXPECT_MENTIONS(refusal({params().file, 1e-4}), "frame 2 comes more than 100 days");
}

TEST_F(Capture, ALastFrameCutAnywhereIsReportedAndTheRestReplayed) {
    add(0s);
    const std::size_t one_frame = content.size();
    add(1s);
    while (content.pop_back(), content.size() > one_frame) {
        const Replay replay(params());
        EXPECT_EQ(replay.numbers, Numbers{1});
        EXPECT_EQ(replay.report.ignored, 1U);
        EXPECT_MENTIONS(replay.report.notices.at(0), "the last frame, 2, is cut short");
    }
}

TEST_F(Capture, TheSnapLengthGetsOneNotice) {
    add(0s, hex(kV2x), 1);
    add(1s, hex(kV2x), 1);
    add(2s, hex(kV2x));
    const Replay replay(params());
    EXPECT_EQ(replay.frames.size(), 3U);
    ASSERT_EQ(replay.report.notices.size(), 1U);
    EXPECT_MENTIONS(replay.report.notices[0], "snap length");
    EXPECT_MENTIONS(replay.report.notices[0], "2 frames, from frame 1");
}

TEST_F(Capture, WhatCannotBeReplayedIsRefusedWithTheCause) {
    EXPECT_MENTIONS(refusal({folder.path() / "absent.pcap"}), "absent.pcap: cannot read");
    EXPECT_MENTIONS(refusal({folder.path()}), "is a folder");
    EXPECT_MENTIONS(refusal({folder.write("empty.pcap", "")}), "the file is empty");
    EXPECT_MENTIONS(refusal({folder.write("trace.xml", "<fcd-export></fcd-export>\n")}),
                    "trace.xml: not a pcap or pcapng");
    add(0s, hex(kArp));
    EXPECT_MENTIONS(refusal(params()), "which holds 1 frame of EtherType 0x0806");
    content[23] = 9;
    EXPECT_MENTIONS(refusal(params()), "link layer (PPP)");
    append(content, hex("00*8 7f*8 00*64"));
    EXPECT_MENTIONS(refusal(params()), "road.pcap: frame 2: ");
    EXPECT_MENTIONS(refusal({folder.write("notes.txt", "\nsome notes on the drive\n")}),
                    "notes.txt: not a pcap");
}

/// Two sections. The big-endian one has Ethernet at 1/1024 s with an offset of 100 s, and PPP; the
/// little-endian one has Linux cooked at microseconds, and ends with statistics.
const std::string kPcapng =
    "0a0d0d0a 0000001c 1a2b3c4d 00010000 ff*8 0000001c "
    "00000001 00000028 00010000 0000ffff 00090001 8a000000 000e0008 0000000000000064 00000028 "
    "00000001 00000014 00090000 00000100 00000014 "
    "00000006 00000024 00000001 00*8 00000001 00000001 45000000 00000024 "
    "00000bad 00000010 00000001 00000010 "
    "00000006 00000038 00000000 00000000 00000200 00000016 00000016 " +
    kV2x +
    " 0000 00000038 "
    "0a0d0d0a 1c000000 4d3c2b1a 01000000 ff*8 1c000000 "
    "01000000 14000000 71000000 00000000 14000000 "
    "06000000 38000000 00000000 00000000 40230506 18000000 18000000 0000 " +
    kV2x +
    " 38000000 "
    "05000000 18000000 00*12 18000000";

TEST_F(Capture, APcapngFileMayMixByteOrdersLinkLayersAndClocks) {
    content = hex(kPcapng);
    const Replay replay(params());
    EXPECT_EQ(replay.numbers, (Numbers{3, 4}));
    EXPECT_EQ(replay.times, (Times{0s, 500ms}));
    EXPECT_EQ(replay.report.ignored, 2U);
    EXPECT_MENTIONS(replay.report.notices.at(0),
                    "link layer that is not supported, and counted as ignored: 1 frame");
}

TEST_F(Capture, APcapngFileLosesAFrameOnlyIfItEndsInsideOne) {
    content = hex(kPcapng);
    content.resize(content.size() - 10);
    EXPECT_EQ(Replay(params()).report.ignored, 2U);
    EXPECT_MENTIONS(Replay(params()).report.notices.at(1), "cut short after frame 4");
    content.resize(content.size() - 20);
    EXPECT_MENTIONS(Replay(params()).report.notices.at(1), "the last frame, 4, is cut short");
}

TEST_F(Capture, ADamagedFileIsReplayedInOrderOfTimeOrRefused) {
    add(0s);
    add(1s);
    RandomStream random(1, "damage");
    unsigned replayed = 0;
    for (const Bytes& original : {content, hex(kPcapng)}) {
        for (unsigned round = 0; round < 1000; ++round) {
            content = original;
            content[random.below(content.size())] = static_cast<std::uint8_t>(random.next());
            try {
                const Times times = Replay(params()).times;
                ASSERT_TRUE(times.front() >= 0s && std::is_sorted(times.begin(), times.end()));
                ++replayed;
            } catch (const InputError& error) {
                ASSERT_NE(std::string(error.what()).find("road.pcap: "), std::string::npos);
            }
        }
    }
    EXPECT_GT(replayed, 1000U);
}

TEST_F(Capture, WhatTheWriterWroteComesBackWithTheSameClockReadings) {
    const CertificateAuthority authority(tag_backend(), CurveId::P256, 1);
    const Credential signer = authority.issue({});
    const Bytes message =
        sign_message(tag_backend(), signer, {hex("ab*200"), {0x204097}, true, signer.private_key}).bytes;
    const auto file = folder.path() / "air.pcap";
    constexpr Time64 kEpoch = 700'000'000'123'456;
    CaptureWriter writer(file, kEpoch);
    writer.write_received(2'000'700ns, {0, message});
    writer.write_sent(3'000'400ns, Network::Wsmp, message);
    writer.write_received(4ms, {0, hex("2050"), false});
    writer.write_received(5ms, {0, hex("2050"), false, Network::Wsmp});
    EXPECT_FALSE(std::filesystem::exists(file));
    writer.finish();

    const Replay replay({file});
    EXPECT_EQ(replay.epoch, kEpoch + 2000);
    ASSERT_EQ(replay.times, (Times{700ns, 1'000'400ns, 2ms, 3ms}));
    for (const Frame& frame : {replay.frames[0], replay.frames[1]}) {
        EXPECT_EQ(frame.message, message);
        EXPECT_EQ(frame.sender, signer.id);
        EXPECT_EQ(frame.psid, 0x204097U);
    }
    EXPECT_EQ(replay.frames[1].network, Network::Wsmp);
    EXPECT_FALSE(replay.frames[2].has_envelope);
    EXPECT_EQ(parse_secured_message(replay.frames[3].message).kind, SecuredMessage::Kind::Unsecured);
}

TEST_F(Capture, AWriterThatFailsSaysSoAndLeavesNoFile) {
    EXPECT_THROW(CaptureWriter(folder.path() / "absent" / "air.pcap", 0), InputError);

    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const rlimit small{100, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    std::string cause;
    try {
        CaptureWriter writer(folder.path() / "air.pcap", 0);
        writer.write_sent(0s, Network::GeoNetworking, hex("00*200"));
        writer.finish();
    } catch (const InputError& error) {
        cause = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_MENTIONS(cause, "air.pcap: cannot write");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(RoadCaptures, EachFrameGivesItsExpectedSignerDigestAndVerdict) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto folder = test::reference_path("v2x/captures");
    const auto anchors = load_trust_anchors({folder / "certs/usdot_pca.oer"});
    unsigned captures = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        std::filesystem::path file = entry.path();
        // The table of the older format's capture has no signers or digests.
        if ((file.extension() != ".pcap" && file.extension() != ".pcapng") ||
            file.stem() == "vanetza_legacy_v2") {
            continue;
        }
        ++captures;
        const Replay replay({file});
        const auto rows = test::read_csv(file.replace_extension(".expected.csv"));
        test::SoftwareVerifier receiver(openssl_backend(), anchors, true);
        for (const Frame& frame : replay.frames) {
            SCOPED_TRACE(entry.path().filename().string() + ", frame " + std::to_string(frame.number));
            const test::CsvRow& row = rows.at(frame.number - 1);
            ASSERT_TRUE(frame.has_envelope);
            EXPECT_EQ(name_of(receiver.receive(frame.message)), row.at("outcome"));
            EXPECT_EQ(frame.sender.value_or(0), std::stoull("0" + row.at("sender"), nullptr, 16));
            // What an altered message once signed is not on record.
            if (row.at("outcome") != "bad_signature") {
                EXPECT_EQ(receiver.digest ? to_hex(*receiver.digest) : "", row.at("signed_digest"));
            }
            if (frame.network == Network::GeoNetworking && frame.sender) {
                EXPECT_TRUE(
                    parse_geonetworking_header(parse_secured_message(frame.message).signed_data.payload));
            }
        }
        EXPECT_EQ(replay.frames.size() + replay.report.ignored, rows.size()) << entry.path();
    }
    EXPECT_GE(captures, 11U);
}

}  // namespace
}  // namespace obu
