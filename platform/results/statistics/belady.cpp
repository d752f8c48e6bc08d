#include "platform/results/statistics/belady.h"

#include <iterator>
#include <utility>

namespace obu {

void BeladyBound::look_up(std::uint64_t certificate, bool is_measured) {
    const auto use = last_use_.find(certificate);
    if (use == last_use_.end()) {
        return;
    }
    const std::uint64_t previous = std::exchange(use->second, ++clock_);
    if (!is_measured) {
        return;
    }
    const auto too_late = free_since_.upper_bound(previous);
    if (too_late != free_since_.begin()) {
        free_since_.erase(std::prev(too_late));
    } else if (unused_entries_ > 0) {
        --unused_entries_;
    } else {
        return;
    }
    free_since_.insert(free_since_.end(), clock_);
    ++hits_;
}

}  // namespace obu
