#include "platform/results/statistics/busy_time.h"

#include <algorithm>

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
    Span span{activity.start, activity.end, activity.block, activity.instance, activity.what == kSoftwareJob,
              std::nullopt};
    if (activity.block == Block::Engine && message != nullptr && !message->is_own) {
        span.charged_to = message->truth.fault;
    }
    pending_.push_back(span);
}

std::vector<TimeSum> BusyTime::pool_times(const ObuParams& obu) const {
    std::vector<TimeSum> times;
    std::size_t instance = 0;
    for (const EngineGroup& group : obu.pool()) {
        TimeSum& time = times.emplace_back();
        for (const std::size_t end = instance + group.count; instance < end; ++instance) {
            time += instance < by_engine_.size() ? by_engine_[instance] : TimeSum{};
        }
    }
    return times;
}

void BusyTime::cut_at_reset(SimTime time) {
    for (Span& span : pending_) {
        span.end = is_cut_short_by_reset(span.block) ? std::min(span.end, time) : span.end;
    }
}

void BusyTime::advance(SimTime now) {
    std::size_t kept = 0;
    for (Span span : pending_) {
        const SimTime until = std::min(span.end, now);
        if (until > span.start) {
            const auto block = static_cast<std::size_t>(span.block);
            const SimTime measured = std::max(SimTime{}, until - std::max(span.start, warmup_));
            since_start_[block] += until - span.start;
            measured_[block] += measured;
            if (span.block == Block::Engine) {
                by_engine_.resize(std::max<std::size_t>(by_engine_.size(), span.instance + 1));
                by_engine_[span.instance] += measured;
            }
            software_ += span.is_software ? measured : SimTime{};
            if (span.charged_to) {
                engine_by_fault_[static_cast<std::size_t>(*span.charged_to)] += measured;
            }
            span.start = until;
        }
        if (span.end > now) {
            pending_[kept++] = span;
        }
    }
    pending_.resize(kept);
}

}  // namespace obu
