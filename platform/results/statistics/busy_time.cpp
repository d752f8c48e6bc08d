#include "platform/results/statistics/busy_time.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace obu {

unsigned instances_of(Block block, const ObuParams& obu) {
    if (block == Block::SigningEngine) {
        return obu.signing_engine ? obu.signing_engine->count : 0;
    }
    if (block != Block::Engine) {
        return 1;
    }
    unsigned count = obu.engines.count;
    for (const EngineGroup& group : obu.other_engines) {
        count += group.count;
    }
    return count;
}

Figure utilisation(Block block, const BlockTimes& busy, SimTime window, const ObuParams& obu) {
    return ratio(busy[static_cast<std::size_t>(block)].count(),
                 static_cast<double>(window.count()) * instances_of(block, obu));
}

void BusyTime::add(const Activity& activity, const Message* message) {
    Span& span = pending_.emplace_back();
    span.start = activity.start;
    span.end = activity.end;
    span.host_end = activity.start + activity.host_time;
    span.block = activity.block;
    span.instance = activity.instance;
    span.is_software = activity.what == kSoftwareJob;
    span.is_uncounted = activity.start >= warmup_;
    if (activity.block == Block::Engine && message != nullptr && !message->is_own) {
        span.charged_to = message->truth.fault;
    }
}

BlockTimes BusyTime::measured() const {
    BlockTimes times{};
    for (std::size_t block = 0; block < times.size(); ++block) {
        times[block] = work(static_cast<Block>(block)).time;
    }
    return times;
}

BlockTimes BusyTime::since_start() const {
    BlockTimes times = measured();
    std::transform(times.begin(), times.end(), in_warmup_.begin(), times.begin(), std::plus<>());
    return times;
}

void BusyTime::add(const SleepEvent& event) {
    if (asleep_since_) {
        slept_ += after_warmup(*asleep_since_, event.time);
    }
    asleep_since_ = event.is_asleep ? std::optional(event.time) : std::nullopt;
}

SimTime BusyTime::controller_awake(SimTime end) const {
    return std::max(SimTime{},
                    after_warmup({}, asleep_since_ ? std::min(*asleep_since_, end) : end) - slept_);
}

Work& Work::operator+=(const Work& other) {
    return *this = {time + other.time, host_time + other.host_time, software_time + other.software_time,
                    jobs + other.jobs, software_jobs + other.software_jobs};
}

Work BusyTime::work(Block block, unsigned first_instance, unsigned instances) const {
    const std::vector<Work>& all = work_[static_cast<std::size_t>(block)];
    Work sum;
    for (std::size_t index = first_instance; index < all.size() && index - first_instance < instances;
         ++index) {
        sum += all[index];
    }
    return sum;
}

TimeSum BusyTime::software_time() const {
    return work(Block::Engine).software_time + work(Block::SigningEngine).software_time;
}

std::vector<TimeSum> BusyTime::pool_times(const ObuParams& obu) const {
    std::vector<TimeSum> times;
    unsigned first = 0;
    for (const EngineGroup& group : obu.pool()) {
        times.push_back(work(Block::Engine, first, group.count).time);
        first += group.count;
    }
    return times;
}

SimTime BusyTime::after_warmup(SimTime start, SimTime end) const {
    return std::max(SimTime{}, end - std::max(start, warmup_));
}

inline void BusyTime::book(Span& span, SimTime until) {
    const auto block = static_cast<std::size_t>(span.block);
    const SimTime measured = after_warmup(span.start, until);
    if (span.start < warmup_) {
        in_warmup_[block] += until - span.start - measured;
    }
    if (span.instance >= work_[block].size()) {
        work_[block].resize(span.instance + 1);
    }
    Work& work = work_[block][span.instance];
    const bool is_new_job = std::exchange(span.is_uncounted, false);
    work.time += measured;
    work.jobs += is_new_job ? 1 : 0;
    if (span.is_software) {
        has_run_software_[block] = true;
        work.software_time += measured;
        work.software_jobs += is_new_job ? 1 : 0;
    } else if (span.host_end > span.start) {
        work.host_time += after_warmup(span.start, std::min(until, span.host_end));
    }
    if (span.charged_to) {
        engine_by_fault_[static_cast<std::size_t>(*span.charged_to)] += measured;
    }
    span.start = until;
}

void BusyTime::cut_at_reset(SimTime time) {
    for (Span& span : pending_) {
        span.end = is_cut_short_by_reset(span.block) ? std::min(span.end, time) : span.end;
    }
}

void BusyTime::advance(SimTime now) {
    std::size_t kept = 0;
    for (Span& span : pending_) {
        const SimTime until = std::min(span.end, now);
        if (until > span.start) {
            book(span, until);
        }
        if (span.end > now) {
            pending_[kept++] = span;
        }
    }
    pending_.resize(kept);
}

}  // namespace obu
