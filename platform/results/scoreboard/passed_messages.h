#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <unordered_map>

#include "obusim/time.h"

namespace obu {

/// The fingerprints of the verified messages of which a copy could still count as fresh. Unlike the OBU's
/// replay filter, it takes whatever memory that needs.
class PassedMessages {
public:
    /// False if it was here already.
    bool add(std::uint64_t fingerprint, SimTime fresh_until) {
        return fresh_until_.emplace(fingerprint, fresh_until).second;
    }

    /// It has grown enough for forget_before() to be worth its time.
    bool is_crowded() const { return fresh_until_.size() > crowd_; }

    void forget_before(SimTime time) {
        for (auto entry = fresh_until_.begin(); entry != fresh_until_.end();) {
            entry = entry->second < time ? fresh_until_.erase(entry) : std::next(entry);
        }
        crowd_ = std::max(kLeastCrowd, fresh_until_.size() * 3 / 2);
    }

private:
    static constexpr std::size_t kLeastCrowd = 1024;

    std::unordered_map<std::uint64_t, SimTime> fresh_until_;
    std::size_t crowd_ = kLeastCrowd;
};

}  // namespace obu
