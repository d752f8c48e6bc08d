#include <gtest/gtest.h>

#include "models/lib/crypto/linkage.h"
#include "models/units/cert_cache/cert_store.h"
#include "models/units/revocation/probe_table.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

TEST(Linkage, ValuesAreThoseOfTheReferenceInEveryPeriod) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto rows = test::read_csv(test::reference_path("v2x/trust/linkage.csv"));
    ASSERT_EQ(rows.size(), 6U);
    LinkageJob job;
    for (std::size_t side = 0; side < 2; ++side) {
        const std::string number = std::to_string(side + 1);
        job.authorities[side] =
            static_cast<std::uint16_t>(std::stoul(rows[0].at("la" + number), nullptr, 16));
        const Bytes seed = from_hex(rows[0].at("seed" + number)).value();
        std::copy(seed.begin(), seed.end(), job.seeds[side].begin());
    }
    job.count = 21;
    for (const auto& row : rows) {
        job.steps = static_cast<std::uint16_t>(std::stoul(row.at("i")));
        const Bytes values = linkage_values(job);
        EXPECT_EQ(to_hex(ByteSpan(values).subspan(9 * std::stoul(row.at("j")), 9)), row.at("linkage_value"));
    }
}

TEST(ProbeTable, FindsWhatItHoldsAndMissesInTheCyclesThatKnuthDerives) {
    constexpr std::uint64_t kEntries = 60'000;
    ProbeTable table(kEntries);
    Cycles filling = 0;
    // Keys in a row, as a made-up list may have them.
    for (std::uint64_t key = 0; key < kEntries; ++key) {
        table.insert(1, bytes_of(key), filling);
    }
    Cycles hits = 0;
    Cycles misses = 0;
    for (std::uint64_t key = 0; key < kEntries; ++key) {
        ASSERT_TRUE(table.contains(1, bytes_of(key), hits));
        ASSERT_FALSE(table.contains(1, bytes_of(key + kEntries), misses));
        ASSERT_FALSE(table.contains(2, bytes_of(key), misses));
    }
    // At a load a, (1 + 1/(1 - a))/2 and (1 + 1/(1 - a)^2)/2.
    EXPECT_NEAR(static_cast<double>(hits) / kEntries, 2.5, 0.15);
    EXPECT_NEAR(static_cast<double>(misses) / (2 * kEntries), 8.5, 0.7);
    EXPECT_EQ(filling, hits + kEntries);
}

TEST(CertStore, AnErasedEntryMakesRoomUnderEveryPolicy) {
    for (const Replacement policy : {Replacement::Lru, Replacement::Fifo, Replacement::Random}) {
        CertStore store(3, policy, 1);
        for (const HashedId8 id : {1, 2, 3}) {
            store.insert(id, {});
        }
        EXPECT_TRUE(store.erase(2));
        EXPECT_FALSE(store.erase(2));
        EXPECT_EQ(store.find(2), nullptr);
        EXPECT_EQ(store.insert(4, {}), std::nullopt);
        EXPECT_TRUE(store.find(1) != nullptr && store.find(3) != nullptr && store.find(4) != nullptr);
        EXPECT_NE(store.insert(5, {}), std::nullopt);
    }
}

}  // namespace
}  // namespace obu
