#include "platform/results/statistics/statistics.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "obusim/random.h"

namespace obu {
namespace {

TEST(Histogram, HasNoFigureWithoutSamples) {
    const Histogram empty;
    EXPECT_FALSE(empty.mean_ms() || empty.max_ms() || empty.percentile_ms(50));
    EXPECT_TRUE(empty.coarse_bins().empty());
}

TEST(Histogram, QuantilesAreWithinATenthOfAPercentOfTheSortedSamples) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        RandomStream random(seed, "histogram");
        std::vector<SimTime> samples(1 + random.below(1000));
        const double octaves = random.uniform(1, 62);
        Histogram histogram;
        long double sum_ms = 0;
        for (SimTime& sample : samples) {
            sample = SimTime(std::llround(std::exp2(random.uniform(0, octaves))) - 1);
            histogram.add(sample);
            sum_ms += to_milliseconds(sample);
        }
        std::sort(samples.begin(), samples.end());
        const auto count = static_cast<double>(samples.size());
        for (const unsigned percent : {1, 50, 95, 99, 100}) {
            const double exact =
                to_milliseconds(samples[static_cast<std::size_t>(std::ceil(count * percent / 100)) - 1]);
            EXPECT_NEAR(*histogram.percentile_ms(percent), exact, exact / 1000) << seed;
        }
        EXPECT_DOUBLE_EQ(*histogram.mean_ms(), static_cast<double>(sum_ms / count));
        EXPECT_EQ(*histogram.max_ms(), to_milliseconds(samples.back()));

        std::size_t binned = 0;
        for (const auto& bin : histogram.coarse_bins()) {
            const auto first = std::lower_bound(samples.begin(), samples.end(), bin.from);
            EXPECT_EQ(static_cast<std::uint64_t>(std::lower_bound(first, samples.end(), bin.to) - first),
                      bin.count);
            binned += bin.count;
        }
        EXPECT_EQ(binned, samples.size());
    }
}

/// The textbook rule: when there is no room, give up whichever is needed last, the newcomer included.
std::uint64_t hits_with_foresight(const std::vector<std::uint64_t>& lookups, std::size_t entries) {
    std::set<std::uint64_t> held;
    std::uint64_t hits = 0;
    for (auto now = lookups.begin(); now != lookups.end(); ++now) {
        hits += held.insert(*now).second ? 0 : 1;
        if (held.size() > entries) {
            held.erase(std::max_element(held.begin(), held.end(), [&](auto one, auto other) {
                return std::find(now + 1, lookups.end(), one) < std::find(now + 1, lookups.end(), other);
            }));
        }
    }
    return hits;
}

TEST(BeladyBound, EqualsACacheThatKnowsTheFuture) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        RandomStream random(seed, "belady");
        const std::size_t entries = random.below(8);
        std::vector<std::uint64_t> lookups(200);
        BeladyBound bound(entries);
        std::set<std::uint64_t> seen;
        for (std::uint64_t& certificate : lookups) {
            certificate = random.below(1 + random.below(20));
            bound.look_up(certificate, true);
            if (seen.insert(certificate).second) {
                bound.admit(certificate);
            }
        }
        EXPECT_EQ(bound.hits(), hits_with_foresight(lookups, entries)) << seed;
    }
}

TEST(BeladyBound, NeverHitsACertificateThatDidNotPass) {
    BeladyBound bound(4);
    bound.look_up(1, true);
    bound.look_up(1, true);
    EXPECT_EQ(bound.hits(), 0U);
}

TEST(EvictedCertificates, RemembersTenThousandAndInventsNone) {
    EvictedCertificates evicted;
    for (std::uint64_t certificate = 0; certificate < 10'000; ++certificate) {
        evicted.add(certificate);
    }
    for (std::uint64_t certificate = 0; certificate < 20'000; ++certificate) {
        ASSERT_EQ(evicted.contains(certificate), certificate < 10'000);
    }
}

TEST(QueueStatistics, WeighsLevelsByTimeAndForgetsThoseBeforeTheStart) {
    QueueStatistics queue(from_seconds(10), 0);
    queue.change(from_seconds(1), 30);
    queue.change(from_seconds(9), 4);
    queue.change(from_seconds(12), 1);
    EXPECT_DOUBLE_EQ(*queue.mean(from_seconds(20)), (4 * 2 + 1 * 8) / 10.0);
    EXPECT_EQ(queue.max(), 4U);
}

}  // namespace
}  // namespace obu
