#include "models/fabric/slots/replay_filter.h"

#include <algorithm>

namespace obu {

ReplayFilter::Answer ReplayFilter::look_up(const Identity& message) const {
    const auto& [entries, forgotten_until] = parts_[static_cast<std::size_t>(message.kind)];
    const Entry entry{message.generated, message.tag};
    // Most messages are newer than all before them, and need no search.
    if (!entries.empty() && entry <= entries.back() &&
        std::binary_search(entries.begin(), entries.end(), entry)) {
        return Answer::Seen;
    }
    return forgotten_until >= message.generated ? Answer::Forgotten : Answer::New;
}

void ReplayFilter::add(const Identity& message) {
    if (look_up(message) != Answer::New) {
        return;
    }
    auto& entries = parts_[static_cast<std::size_t>(message.kind)].entries;
    const Entry entry{message.generated, message.tag};
    if (entries.empty() || entries.back() < entry) {
        entries.push_back(entry);
    } else {
        entries.insert(std::lower_bound(entries.begin(), entries.end(), entry), entry);
    }
    if (++size_ > capacity_) {
        forget_one();
    }
}

void ReplayFilter::forget_one() {
    Part& largest = *std::max_element(parts_.begin(), parts_.end(), [](const Part& one, const Part& other) {
        return one.entries.size() < other.entries.size();
    });
    largest.forgotten_until = largest.entries.front().first;
    largest.entries.pop_front();
    --size_;
}

}  // namespace obu
