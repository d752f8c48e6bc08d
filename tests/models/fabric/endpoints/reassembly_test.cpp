#include "models/fabric/endpoints/reassembly.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace obu {
namespace {

using namespace std::chrono_literals;

constexpr HashedId8 kKnown = 7;
constexpr HashedId8 kStranger = 8;

Bytes random_message(RandomStream& random, std::size_t size) {
    Bytes bytes(size);
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<std::uint8_t>(random.next()); });
    return bytes;
}

std::vector<Bytes> frames_of(const Bytes& message, HashedId8 signer, std::size_t frame_bytes) {
    const Fragmentation split(message.size(), frame_bytes);
    std::vector<Bytes> frames;
    for (std::size_t index = 0; index < split.count(); ++index) {
        frames.push_back(split.frame(message, signer, index));
        EXPECT_EQ(frames.back().size(), split.frame_bytes(index));
        EXPECT_LE(frames.back().size(), frame_bytes);
    }
    return frames;
}

Reassembly::Params memory_of(std::size_t bytes) {
    return {bytes, 100ms, 1, {}, [](HashedId8 signer) { return signer == kKnown; }};
}

std::optional<Bytes> add(Reassembly& memory, const Bytes& frame, SimTime time) {
    return memory.add_fragment(read_fragment(frame).value(), time);
}

TEST(Reassembly, JoinsInterleavedMessagesInAnyOrderAndEachOnce) {
    RandomStream random(1, "messages");
    for (int round = 0; round < 50; ++round) {
        const std::size_t frame_bytes = kLeastFragmentBytes + random.below(2000);
        std::vector<Bytes> sent;
        std::vector<Bytes> frames;
        for (int count = 0; count < 5; ++count) {
            sent.push_back(random_message(random, frame_bytes + 1 + random.below(9000)));
            for (Bytes& frame : frames_of(sent.back(), random.below(2), frame_bytes)) {
                frames.insert(frames.begin() + static_cast<std::ptrdiff_t>(random.below(frames.size() + 1)),
                              std::move(frame));
            }
        }
        Reassembly memory(memory_of(1 << 17));
        std::vector<Bytes> joined;
        for (const Bytes& frame : frames) {
            if (auto message = add(memory, frame, {})) {
                joined.push_back(*message);
            }
        }
        EXPECT_TRUE(std::is_permutation(sent.begin(), sent.end(), joined.begin(), joined.end())) << round;
        EXPECT_EQ(memory.used_bytes(), 0U);
    }
}

TEST(Reassembly, ARepeatedFragmentDoesNotStandForAMissingOne) {
    RandomStream random(2, "message");
    const auto frames = frames_of(random_message(random, 3000), kKnown, 2292);
    Reassembly memory(memory_of(8192));
    EXPECT_FALSE(add(memory, frames[0], {}));
    EXPECT_FALSE(add(memory, frames[0], {}));
    EXPECT_EQ(memory.used_bytes(), 2304U);
}

TEST(Reassembly, GivesUpAMessageAfterTheTimeoutOrIfItCannotFit) {
    RandomStream random(3, "message");
    const auto frames = frames_of(random_message(random, 3000), kKnown, 2292);
    const auto is_joined = [&](std::size_t bytes, SimTime delay) {
        Reassembly memory(memory_of(bytes));
        add(memory, frames[0], 1s);
        return add(memory, frames[1], 1s + delay).has_value();
    };
    EXPECT_TRUE(is_joined(3072, 100ms));
    EXPECT_FALSE(is_joined(3072, 101ms));
    EXPECT_FALSE(is_joined(2816, 0ms));
    EXPECT_FALSE(is_joined(0, 0ms));
}

/// Of messages between whose two fragments come `between` lone ones, into a memory of 64 pages.
double share_joined_under_flood(HashedId8 signer, unsigned between) {
    constexpr std::size_t kBytes = 64 * Reassembly::kPageBytes;
    constexpr int kMessages = 400;
    RandomStream random(4, "flood");
    Reassembly memory(memory_of(kBytes));
    const Bytes filler(8);
    SimTime time{};
    int joined = 0;
    for (int count = 0; count < kMessages; ++count) {
        const auto frames = frames_of(random_message(random, 2600), signer, 2292);
        add(memory, frames[0], time += 1us);
        for (unsigned lone = 0; lone < between; ++lone) {
            memory.add_fragment({random.next(), 0, 0, 255, filler}, time += 1us);
            EXPECT_LE(memory.used_bytes(), kBytes);
        }
        joined += add(memory, frames[1], time += 1us) ? 1 : 0;
    }
    return static_cast<double>(joined) / kMessages;
}

TEST(Reassembly, NoFloodUnderMadeUpSignersTouchesAKnownOne) {
    EXPECT_EQ(share_joined_under_flood(kKnown, 500), 1);
}

TEST(Reassembly, AStrangerGetsThroughAFloodThatTurnsTheWholeMemoryOver) {
    // Oldest first would lose every one. Each eviction draws three of about 55 entries.
    EXPECT_GT(share_joined_under_flood(kStranger, 64), std::pow(1 - 3.0 / 55, 64));
    EXPECT_GT(share_joined_under_flood(kStranger, 8), 0.95);
}

TEST(Fragments, NoCutOrImpossibleNumberIsAFragment) {
    const Bytes data(200, 1);
    const Bytes frame = encode_fragment({1, 2, 0, 2, data});
    for (std::size_t size = 0; size < frame.size(); ++size) {
        EXPECT_FALSE(read_fragment(ByteSpan(frame).subspan(0, size))) << size;
    }
    EXPECT_TRUE(read_fragment(frame));
    EXPECT_FALSE(read_fragment(encode_fragment({1, 2, 2, 2, data})));
    EXPECT_FALSE(read_fragment(encode_fragment({1, 2, 0, 1, data})));
    EXPECT_FALSE(read_fragment(encode_fragment({1, 2, 0, 2, {}})));
}

}  // namespace
}  // namespace obu
