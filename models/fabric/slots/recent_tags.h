#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace obu {

/// The last `capacity` tags that were added. Tags must be evenly spread, as parts of a digest are.
///
/// They are numbered from 1 and kept in a ring, each linked to the last one before it in its bucket. A search
/// stops at a number that has left the ring, so nothing is ever unlinked or freed.
class RecentTags {
public:
    explicit RecentTags(std::size_t capacity) : capacity_(capacity) {
        while (ring_mask_ + 1 < capacity) {
            ring_mask_ = 2 * ring_mask_ + 1;
        }
        ring_.resize(ring_mask_ + 1);
        newest_in_bucket_.resize(ring_mask_ + 1);
    }

    bool contains(std::uint64_t tag) const {
        const std::uint64_t forgotten = added_ - std::min(added_, capacity_);
        for (auto number = newest_in_bucket_[tag & ring_mask_]; number > forgotten;) {
            const Entry& entry = ring_[number & ring_mask_];
            if (entry.tag == tag) {
                return true;
            }
            number = entry.earlier;
        }
        return false;
    }

    /// A tag that is here already keeps its age.
    void add(std::uint64_t tag) {
        if (!contains(tag)) {
            auto& newest = newest_in_bucket_[tag & ring_mask_];
            ring_[++added_ & ring_mask_] = {tag, newest};
            newest = added_;
        }
    }

private:
    struct Entry {
        std::uint64_t tag;
        std::uint64_t earlier;
    };

    std::uint64_t capacity_;
    std::uint64_t ring_mask_ = 0;
    std::uint64_t added_ = 0;
    std::vector<Entry> ring_;
    std::vector<std::uint64_t> newest_in_bucket_;
};

}  // namespace obu
