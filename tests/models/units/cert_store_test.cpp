#include "models/units/cert_cache/cert_store.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace obu {
namespace {

SignerRecord record(std::uint8_t mark) {
    SignerRecord signer;
    signer.hash = Digest(Bytes(32, mark));
    return signer;
}

/// Looks the id up, and stores it after a miss.
bool hits(CertStore& store, HashedId8 id) {
    const bool hit = store.find(id) != nullptr;
    if (!hit) {
        store.insert(id, record(0));
    }
    return hit;
}

int hits_taking_turns(Replacement replacement, std::size_t entries, HashedId8 senders) {
    CertStore store(entries, replacement, 1);
    int count = 0;
    for (HashedId8 i = 0; i < 100 * senders; ++i) {
        count += hits(store, i % senders) ? 1 : 0;
    }
    return count;
}

TEST(CertStore, LruNeverHitsWhenOneMoreSenderThanEntriesTakesTurns) {
    EXPECT_EQ(hits_taking_turns(Replacement::Lru, 81, 82), 0);
    EXPECT_EQ(hits_taking_turns(Replacement::Lru, 81, 81), 99 * 81);
}

TEST(CertStore, RandomReplacementSurvivesOneSenderTooMany) {
    // The victim's turn comes after half a round on average, so about two in a round miss.
    EXPECT_NEAR(hits_taking_turns(Replacement::Random, 81, 82), 99 * (82 - 2), 50);
}

TEST(CertStore, WithNoEntriesNothingHits) {
    EXPECT_EQ(hits_taking_turns(Replacement::Lru, 0, 1), 0);
}

TEST(CertStore, AnotherCertificateWithTheSameIdIsNoHit) {
    CertStore store(4, Replacement::Lru, 1);
    store.insert(7, record(1));
    const auto same = record(1).hash;
    const auto other = record(2).hash;
    EXPECT_NE(store.find(7, &same), nullptr);
    EXPECT_EQ(store.find(7, &other), nullptr);
    EXPECT_EQ(store.insert(7, record(2)), std::nullopt);
    EXPECT_EQ(store.find(7)->hash, other);
}

TEST(CertStore, LruAndFifoAgreeWithTheirTextbookLists) {
    for (const auto replacement : {Replacement::Lru, Replacement::Fifo}) {
        RandomStream random(1, "ids");
        CertStore store(8, replacement, 1);
        std::vector<HashedId8> list;
        for (int i = 0; i < 5000; ++i) {
            const HashedId8 id = random.below(14);
            const auto place = std::find(list.begin(), list.end(), id);
            ASSERT_EQ(hits(store, id), place != list.end());
            if (place == list.end()) {
                list.push_back(id);
                list.erase(list.begin(), list.begin() + (list.size() > 8 ? 1 : 0));
            } else if (replacement == Replacement::Lru) {
                std::rotate(place, place + 1, list.end());
            }
        }
    }
}

}  // namespace
}  // namespace obu
