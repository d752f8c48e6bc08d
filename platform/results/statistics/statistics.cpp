#include "platform/results/statistics/statistics.h"

#include <algorithm>
#include <numeric>

#include "obusim/random.h"

namespace obu {
namespace {

std::uint64_t count_where(const OutcomeCounts& counts, bool (*selects)(Outcome)) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < kOutcomeNames.size(); ++index) {
        const auto outcome = static_cast<Outcome>(index);
        sum += selects(outcome) ? counts[outcome] : 0;
    }
    return sum;
}

/// Never 0, which marks an empty way.
std::uint32_t tag_of(std::uint64_t hash) {
    return static_cast<std::uint32_t>(hash >> 32) | 1;
}

void add_engine_use(EngineUse& use, const Verdict& verdict) {
    const double held_ms = to_milliseconds(verdict.engine_held);
    ++use.messages;
    use.cycles += verdict.engine_cycles;
    use.held += verdict.engine_held;
    use.held_squared_ms2 += held_ms * held_ms;
    use.waited += verdict.stages[static_cast<std::size_t>(Stage::Queue)];
}

}  // namespace

std::uint64_t OutcomeCounts::total() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

std::uint64_t OutcomeCounts::rejected() const {
    return count_where(*this, is_rejected);
}

std::uint64_t OutcomeCounts::dropped() const {
    return count_where(*this, is_dropped);
}

void EnvelopeStatistics::add(const Envelope& envelope) {
    messages += envelope.bytes > 0 ? 1 : 0;
    bytes += envelope.bytes;
    with_signer += envelope.shows_signer ? 1 : 0;
    with_certificate += envelope.has_certificate ? 1 : 0;
}

void PeriodStatistics::add(const Message& message) {
    if (message.is_honest()) {
        honest.add(message.outcome());
    }
    if (message.outcome() == Outcome::Verified) {
        latency.add(message.latency());
    }
}

void QueueStatistics::change(SimTime time, unsigned waiting) {
    if (time > since_) {
        integral_ += TimeSum(time - since_) * waiting_;
        backlog_ += waiting_ > 0 ? time - since_ : SimTime{};
        max_ = max();
        since_ = time;
    }
    waiting_ = waiting;
}

Figure QueueStatistics::mean(SimTime end) const {
    return ratio((integral_ + TimeSum(end - since_) * waiting_).count(), (end - start_).count());
}

Figure QueueStatistics::backlog_share(SimTime end) const {
    return ratio((backlog_ + (waiting_ > 0 ? end - since_ : SimTime{})).count(), (end - start_).count());
}

unsigned QueueStatistics::max() const {
    return std::max(max_, waiting_);
}

void EvictedCertificates::add(std::uint64_t certificate) {
    if (!contains(certificate)) {
        const std::uint64_t hash = scramble(certificate);
        Set& set = sets_[hash & (sets_.size() - 1)];
        std::copy_backward(set.begin(), set.end() - 1, set.end());
        set.front() = tag_of(hash);
    }
}

bool EvictedCertificates::contains(std::uint64_t certificate) const {
    const std::uint64_t hash = scramble(certificate);
    const Set& set = sets_[hash & (sets_.size() - 1)];
    return std::find(set.begin(), set.end(), tag_of(hash)) != set.end();
}

Statistics::Statistics(SimTime warmup_time, std::optional<std::size_t> belady_entries)
    : warmup(warmup_time), queue(warmup_time, 0) {
    if (belady_entries) {
        belady.emplace(*belady_entries);
    }
}

void Statistics::add(const Message& message) {
    DirectionStatistics& direction = message.is_own ? tx : rx;
    const Outcome outcome = message.outcome();
    const bool got_through = outcome == Outcome::Verified || outcome == Outcome::Signed;
    if (got_through && *message.done >= warmup) {
        ++direction.throughput;
    }
    if (const auto bits = message.verdict.security_bits; got_through && bits) {
        security_bits = std::min(security_bits.value_or(*bits), *bits);
    }
    if (message.arrival < warmup) {
        return;
    }
    direction.outcomes.add(outcome);
    if (got_through) {
        direction.latency.add(message.latency());
    }
    if (message.done && message.verdict.engine_held > SimTime{}) {
        add_engine_use(direction.engine, message.verdict);
    }
    if (message.is_own) {
        return;
    }
    envelopes.add(message.envelope);
    if (outcome == Outcome::UnknownSigner && message.envelope.has_certificate) {
        ++reassembly.dropped_certificates;
    }
    by_fault[static_cast<std::size_t>(message.truth.fault)].add(outcome);
    if (const RuleSet broken = message.verdict.broken;
        !broken.empty() && message.truth.fault == Fault::None) {
        for (std::size_t rule = 0; rule < breaches.size(); ++rule) {
            breaches[rule] += broken.has(static_cast<Rule>(rule)) ? 1 : 0;
        }
    }
    if (outcome == Outcome::Replayed && message.verdict.predates_replay_filter) {
        ++predating_replay_filter;
    }
    if (message.arrival >= kColdStart) {
        after_cold_start.add(message);
    }
    if (got_through) {
        assumed += message.verdict.assumed ? 1 : 0;
        SimTime on_buses = message.latency();
        for (std::size_t stage = 0; stage < stages.size(); ++stage) {
            stages[stage] += message.verdict.stages[stage];
            on_buses -= message.verdict.stages[stage];
        }
        stages[static_cast<std::size_t>(Stage::Bus)] += on_buses;
    }
}

void Statistics::add(const CacheEvent& event, SimTime arrival) {
    const bool is_measured = arrival >= warmup;
    if (event.kind == CacheEvent::Kind::Insertion) {
        if (belady) {
            belady->admit(event.certificate);
        }
        return;
    }
    if (event.kind == CacheEvent::Kind::Eviction) {
        evicted.add(event.certificate);
        evictions += is_measured ? 1 : 0;
        return;
    }
    if (belady) {
        belady->look_up(event.certificate, is_measured);
    }
    if (!is_measured) {
        return;
    }
    const bool is_hit = event.kind == CacheEvent::Kind::Hit;
    cache.add(is_hit);
    if (!is_hit && evicted.contains(event.certificate)) {
        ++misses_after_eviction;
    }
    if (arrival >= kColdStart) {
        after_cold_start.cache.add(is_hit);
    }
}

}  // namespace obu
