#include "models/fabric/slots/recent_tags.h"

#include <gtest/gtest.h>

#include <deque>

#include "obusim/random.h"

namespace obu {
namespace {

TEST(RecentTags, KnowsTheSameTagsAsAPlainQueue) {
    for (const std::size_t capacity : {0, 1, 2, 7, 8, 9, 64}) {
        RandomStream random(capacity, "tags");
        RecentTags tags(capacity);
        std::deque<std::uint64_t> queue;
        for (int i = 0; i < 3000; ++i) {
            const std::uint64_t tag = scramble(random.below(2 * capacity + 2));
            const bool is_known = std::count(queue.begin(), queue.end(), tag) > 0;
            ASSERT_EQ(tags.contains(tag), is_known) << "capacity " << capacity << ", step " << i;
            tags.add(tag);
            if (!is_known) {
                queue.push_back(tag);
            }
            if (queue.size() > capacity) {
                queue.pop_front();
            }
        }
    }
}

}  // namespace
}  // namespace obu
