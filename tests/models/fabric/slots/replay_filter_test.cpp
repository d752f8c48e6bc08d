#include "models/fabric/slots/replay_filter.h"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "obusim/random.h"

namespace obu {
namespace {

using FilterAnswer = ReplayFilter::Answer;
using FilterKind = ReplayFilter::Kind;

TEST(ReplayFilter, NeverTakesACopyForNewNorKnowsMoreThanItHasRoomFor) {
    for (const std::size_t capacity : {1, 2, 7, 64}) {
        RandomStream random(capacity, "messages");
        ReplayFilter filter(capacity);
        std::set<std::tuple<FilterKind, Time64, std::uint64_t>> passed;
        for (Time64 clock = 0; clock < 3000; ++clock) {
            const auto kind = static_cast<FilterKind>(random.below(3));
            const Time64 generated = kind == FilterKind::Undated ? 0 : clock / 4 + random.below(30);
            const ReplayFilter::Identity message{kind, generated, random.below(3)};
            const bool has_passed = passed.count({kind, generated, message.tag}) > 0;
            const FilterAnswer answer = filter.look_up(message);
            ASSERT_NE(answer, has_passed ? FilterAnswer::New : FilterAnswer::Seen)
                << capacity << ", " << clock;
            if (answer == FilterAnswer::New) {
                filter.add(message);
                passed.emplace(kind, generated, message.tag);
            }
        }
        std::size_t known = 0;
        for (const auto& [kind, generated, tag] : passed) {
            known += filter.look_up({kind, generated, tag}) == FilterAnswer::Seen ? 1 : 0;
        }
        EXPECT_EQ(known, capacity);
    }
}

TEST(ReplayFilter, EvenOneEntryRefusesNothingThatComesInOrder) {
    ReplayFilter filter(1);
    for (Time64 time = 1; time < 100; ++time) {
        const ReplayFilter::Identity message{time % 7 == 0 ? FilterKind::Event : FilterKind::Beacon, time, 0};
        EXPECT_EQ(filter.look_up(message), FilterAnswer::New);
        filter.add(message);
    }
}

TEST(ReplayFilter, AFloodOfOneKindLeavesTheOtherHalfOfTheTable) {
    for (const auto& [flood, other] : {std::pair(FilterKind::Beacon, FilterKind::Event),
                                       std::pair(FilterKind::Event, FilterKind::Beacon)}) {
        ReplayFilter filter(100);
        for (Time64 time = 1; time <= 10'000; ++time) {
            filter.add({time <= 50 ? other : flood, time, 0});
        }
        EXPECT_EQ(filter.look_up({other, 1, 0}), FilterAnswer::Seen);
        EXPECT_EQ(filter.look_up({other, 0, 1}), FilterAnswer::New);
        EXPECT_EQ(filter.look_up({flood, 9950, 1}), FilterAnswer::Forgotten);
        EXPECT_EQ(filter.look_up({flood, 9951, 1}), FilterAnswer::New);
    }
}

}  // namespace
}  // namespace obu
