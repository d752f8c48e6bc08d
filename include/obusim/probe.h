#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "obusim/events.h"

namespace obu {

/// Tells observers what happened. Observing never changes the simulation.
template <typename Event>
class Probe {
public:
    void connect(std::function<void(const Event&)> observer) { observers_.push_back(std::move(observer)); }
    /// From now on this probe's events also go to the observers of `outer`, which must outlive it.
    void forward_to(const Probe& outer) { outer_ = &outer; }
    bool connected() const { return !observers_.empty() || (outer_ != nullptr && outer_->connected()); }

    void operator()(const Event& event) const {
        for (const Probe* probe = this; probe != nullptr; probe = probe->outer_) {
            for (const auto& observer : probe->observers_) {
                observer(event);
            }
        }
    }

private:
    std::vector<std::function<void(const Event&)>> observers_;
    const Probe* outer_ = nullptr;
};

/// Everything that can be observed of one OBU.
struct ObuProbes {
    Probe<Activity> activity;
    /// Exactly one for each message that is no longer in flight.
    Probe<Verdict> verdict;
    Probe<Delivery> delivery;
    Probe<CacheEvent> cache;
    Probe<QueueLevel> queue;
    Probe<ConsoleLine> console;
    Probe<SleepEvent> sleep;
    /// The time of each reset, ahead of the verdicts that it causes.
    Probe<SimTime> reset;
};

}  // namespace obu
