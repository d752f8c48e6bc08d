#include "models/units/key_container/authority_store.h"

#include <gtest/gtest.h>

namespace obu {
namespace {

trust::Authority authority_numbered(std::uint8_t id, HashedId8 issuer = 0) {
    trust::Authority authority{nullptr, Digest(32), {}, issuer};
    authority.hash[31] = id;
    return authority;
}

TEST(AuthorityStore, AFloodDisplacesNoAnchorAndBreaksNoChain) {
    RandomStream random(1, "flood");
    AuthorityStore store({authority_numbered(1), authority_numbered(2, 1)}, 4);
    for (int round = 0; round < 2000; ++round) {
        store.learn(
            authority_numbered(static_cast<std::uint8_t>(1 + random.below(16)), 1 + random.below(16)));
        AuthorityStore copy = store;
        int held = 0;
        for (HashedId8 id = 3; id <= 16; ++id) {
            if (const trust::Authority* found = copy.find(id)) {
                ++held;
                ASSERT_NE(copy.find(found->issuer), nullptr);
            }
        }
        ASSERT_LE(held, 4);
        ASSERT_TRUE(copy.find(1)->issuer == 0 && copy.find(2)->issuer == 1);
    }
}

TEST(AuthorityStore, TheLeastRecentlyUsedOneGoes) {
    AuthorityStore store({authority_numbered(1)}, 2);
    store.learn(authority_numbered(2, 1));
    store.learn(authority_numbered(3, 1));
    store.find(2);
    store.learn(authority_numbered(4, 1));
    EXPECT_TRUE(store.find(2) != nullptr && store.find(3) == nullptr && store.find(4) != nullptr);
}

}  // namespace
}  // namespace obu
