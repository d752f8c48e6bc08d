#pragma once

#include <utility>
#include <vector>

#include "obusim/time.h"

namespace obu {

/// Holds what a model reported ahead of the kernel until its time has come: the run may end first.
template <typename Event>
class Deferred {
public:
    void push(SimTime time, Event event) {
        auto place = events_.end();
        while (place != events_.begin() && (place - 1)->first > time) {
            --place;
        }
        events_.emplace(place, time, std::move(event));
    }

    /// Hands over the events up to and including `now`, in order of time.
    template <typename Consumer>
    void release(SimTime now, Consumer&& consume) {
        auto next = events_.begin();
        for (; next != events_.end() && next->first <= now; ++next) {
            consume(next->second);
        }
        events_.erase(events_.begin(), next);
    }

private:
    std::vector<std::pair<SimTime, Event>> events_;
};

}  // namespace obu
