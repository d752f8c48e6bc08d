#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>

#include "models/lib/base/id_map.h"
#include "obusim/time.h"

namespace obu {

/// The fingerprints of the verified messages of which a copy could still count as fresh. Unlike the OBU's
/// replay filter, it takes whatever memory that needs.
class PassedMessages {
public:
    /// False if it was here already. A copy has the same generation time, or like its original none.
    bool add(std::uint64_t fingerprint, Time64 generated, SimTime fresh_until) {
        const bool is_new = by_period_[generated / kPeriodUs].add(fingerprint, fresh_until).second;
        size_ += is_new ? 1 : 0;
        return is_new;
    }

    /// It has grown enough for forget_before() to be worth its time.
    bool is_crowded() const { return size_ > crowd_; }

    void forget_before(SimTime time) {
        size_ = 0;
        for (auto period = by_period_.begin(); period != by_period_.end();) {
            IdMap<SimTime>& passed = period->second;
            passed.erase_if([time](SimTime fresh_until) { return fresh_until < time; });
            size_ += passed.size();
            period = passed.size() == 0 ? by_period_.erase(period) : std::next(period);
        }
        crowd_ = std::max(kLeastCrowd, size_ * 3 / 2);
    }

private:
    static constexpr std::size_t kLeastCrowd = 1024;
    static constexpr Time64 kPeriodUs = 1U << 15;

    /// Until when each is fresh. Kept apart by generation time, the newest stay in the host's cache.
    std::map<Time64, IdMap<SimTime>> by_period_;
    std::size_t size_ = 0;
    std::size_t crowd_ = kLeastCrowd;
};

}  // namespace obu
