#include <gtest/gtest.h>

#include <bitset>
#include <map>

#include "models/lib/base/bits.h"
#include "models/lib/base/id_map.h"
#include "obusim/bytes.h"

namespace obu {
namespace {

TEST(IdMap, HoldsWhatAStandardMapWouldUnderRandomChanges) {
    RandomStream random(1, "changes");
    for (const std::uint64_t ids : {7, 60, 2000}) {
        IdMap<std::uint64_t> map;
        std::map<std::uint64_t, std::uint64_t> expected;
        for (std::uint64_t step = 0; step < 20'000; ++step) {
            const std::uint64_t id = random.below(ids);
            if (random.chance(0.6)) {
                const auto [place, is_new] = expected.emplace(id, step);
                const auto [value, was_added] = map.add(id, step);
                ASSERT_EQ(std::pair(*value, was_added), std::pair(place->second, is_new));
            } else if (random.chance(0.995)) {
                map.erase(id);
                expected.erase(id);
            } else {
                map.erase_if([](std::uint64_t value) { return value % 3 == 0; });
                for (auto place = expected.begin(); place != expected.end();) {
                    place = place->second % 3 == 0 ? expected.erase(place) : std::next(place);
                }
            }
            ASSERT_EQ(map.size(), expected.size());
            const std::uint64_t asked = random.below(ids);
            ASSERT_EQ(map.contains(asked), expected.count(asked) > 0);
            ASSERT_EQ(map.find(asked) != nullptr, expected.count(asked) > 0);
        }
    }
}

TEST(Blob, KeepsItsBytesThroughCopiesBetweenShortAndLong) {
    RandomStream random(2, "sizes");
    Blob kept;
    for (int round = 0; round < 500; ++round) {
        Bytes bytes(random.below(130));
        std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<std::uint8_t>(random.next()); });
        const Blob made(bytes);
        Blob copy(made);
        if (round % 3 == 0) {
            kept.assign(bytes);
        } else if (round % 3 == 1) {
            kept = copy;
        } else {
            kept = std::move(copy);
        }
        ASSERT_EQ(ByteSpan(kept).copy(), bytes);
        ASSERT_EQ(from_hex(to_hex(made)), bytes);
    }
}

TEST(Bits, AreCountedAsABitsetCountsThem) {
    RandomStream random(3, "words");
    EXPECT_EQ(count_ones(UINT64_MAX), 64U);
    for (int round = 0; round < 1000; ++round) {
        const std::uint64_t word = random.next() >> random.below(64);
        ASSERT_EQ(count_ones(word), std::bitset<64>(word).count());
    }
}

}  // namespace
}  // namespace obu
