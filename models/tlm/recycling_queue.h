#pragma once

#include <cstddef>
#include <list>

namespace obu {

/// A FIFO whose elements stay in place and are used again, so that their buffers are allocated once.
template <typename Element>
class RecyclingQueue {
public:
    /// The new last element. It still holds whatever it held before.
    Element& push() {
        if (spare_.empty()) {
            return used_.emplace_back();
        }
        used_.splice(used_.end(), spare_, spare_.begin());
        return used_.back();
    }

    void pop() { spare_.splice(spare_.begin(), used_, used_.begin()); }

    /// Asks about each element in turn, from the front.
    template <typename Predicate>
    void erase_if(Predicate goes) {
        for (auto next = used_.begin(); next != used_.end();) {
            if (const auto element = next++; goes(*element)) {
                spare_.splice(spare_.begin(), used_, element);
            }
        }
    }

    Element& front() { return used_.front(); }
    bool empty() const { return used_.empty(); }
    std::size_t size() const { return used_.size(); }

private:
    std::list<Element> used_;
    std::list<Element> spare_;
};

}  // namespace obu
