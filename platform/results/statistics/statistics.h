#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "platform/results/scoreboard/message.h"
#include "platform/results/statistics/belady.h"
#include "platform/results/statistics/figure.h"
#include "platform/results/statistics/histogram.h"

namespace obu {

/// How long a run counts as starting cold: every neighbour has sent its certificate at least once by then.
inline constexpr SimTime kColdStart = from_seconds(2);

class OutcomeCounts {
public:
    void add(Outcome outcome) { ++counts_[static_cast<std::size_t>(outcome)]; }

    std::uint64_t operator[](Outcome outcome) const { return counts_[static_cast<std::size_t>(outcome)]; }
    std::uint64_t total() const;
    std::uint64_t decided() const { return total() - (*this)[Outcome::InFlight]; }
    std::uint64_t rejected() const;
    std::uint64_t dropped() const;
    /// The share of decided messages that did not get through.
    Figure loss() const { return ratio(rejected() + dropped(), decided()); }
    /// The share of decided messages that were dropped for want of room or time.
    Figure overflow() const {
        return ratio((*this)[Outcome::QueueFull] + (*this)[Outcome::TooOld], decided());
    }

private:
    std::array<std::uint64_t, kOutcomeNames.size()> counts_{};
};

/// Sums over the messages that held an engine.
struct EngineUse {
    std::uint64_t messages = 0;
    Cycles cycles = 0;
    TimeSum held{};
    double held_squared_ms2 = 0;
    TimeSum waited{};
};

struct DirectionStatistics {
    OutcomeCounts outcomes;
    /// Of the messages that got through.
    Histogram latency;
    EngineUse engine;
    /// What got through after the warm-up, whenever it arrived.
    std::uint64_t throughput = 0;
};

struct LookupCounts {
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;

    void add(bool is_hit) { ++(is_hit ? hits : misses); }
    std::uint64_t lookups() const { return hits + misses; }
    Figure hit_rate() const { return ratio(hits, lookups()); }
};

/// Sums over the secured messages that were offered.
struct EnvelopeStatistics {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::uint64_t with_signer = 0;
    std::uint64_t with_certificate = 0;

    void add(const Envelope& envelope);
    Figure mean_bytes() const { return ratio(bytes, messages); }
    Figure certificate_share() const { return ratio(with_certificate, with_signer); }
};

struct ReassemblyCounts {
    std::uint64_t fragments = 0;
    /// Of the messages whose fragments all arrived: those that the OBU joined, and those that it had given
    /// up.
    std::uint64_t joined = 0;
    std::uint64_t dropped = 0;
    /// Messages that brought a certificate's last missing piece, when the OBU had given up another.
    std::uint64_t dropped_certificates = 0;

    void add(bool completes_message, bool is_joined) {
        ++fragments;
        (is_joined ? joined : dropped) += completes_message ? 1 : 0;
    }
};

/// The few figures by which a part of the run is judged.
struct PeriodStatistics {
    OutcomeCounts honest;
    Histogram latency;
    LookupCounts cache;

    /// Takes a received message.
    void add(const Message& message);
};

/// The mean and the peak of the queue's length.
class QueueStatistics {
public:
    QueueStatistics(SimTime start, unsigned waiting) : start_(start), since_(start), waiting_(waiting) {}

    /// A change before the start only sets the level.
    void change(SimTime time, unsigned waiting);
    unsigned waiting() const { return waiting_; }
    Figure mean(SimTime end) const;
    unsigned max() const;
    /// The share of the time for which a message waited.
    Figure backlog_share(SimTime end) const;

private:
    SimTime start_;
    SimTime since_;
    unsigned waiting_;
    unsigned max_ = 0;
    TimeSum integral_{};
    SimTime backlog_{};
};

/// The certificates that the cache threw out lately: some tens of thousands, in fixed memory.
class EvictedCertificates {
public:
    void add(std::uint64_t certificate);
    bool contains(std::uint64_t certificate) const;

private:
    using Set = std::array<std::uint32_t, 8>;
    std::vector<Set> sets_{std::size_t{1} << 14};
};

/// What summary.json says of messages, cache and queue. It takes events in order of time.
struct Statistics {
    Statistics(SimTime warmup_time, std::optional<std::size_t> belady_entries);

    /// Takes each message as it leaves the books.
    void add(const Message& message);
    /// `arrival` is that of the message behind the event.
    void add(const CacheEvent& event, SimTime arrival);

    const OutcomeCounts& of(Fault fault) const { return by_fault[static_cast<std::size_t>(fault)]; }

    SimTime warmup;
    DirectionStatistics rx;
    DirectionStatistics tx;
    EnvelopeStatistics envelopes;
    ReassemblyCounts reassembly;
    std::array<OutcomeCounts, kFaultLabels.size()> by_fault;
    /// The honest messages that were lost, and that an IdealObu would have verified.
    std::uint64_t lost_by_design = 0;
    std::uint64_t assumed = 0;
    /// The least of the messages that got through, in the warm-up too.
    std::optional<unsigned> security_bits;
    /// By Rule: the rejected messages that break it, among those with no simulated fault.
    std::array<std::uint64_t, kRuleNames.size()> breaches{};
    /// Refused as replayed only because the replay filter could no longer tell.
    std::uint64_t predating_replay_filter = 0;
    /// Over verified messages.
    std::array<TimeSum, kStageNames.size()> stages{};

    LookupCounts cache;
    std::uint64_t evictions = 0;
    /// Received messages that were dropped while the cipher expanded linkage seeds.
    std::uint64_t dropped_while_expanding = 0;
    /// The misses that a larger cache would have spared.
    std::uint64_t misses_after_eviction = 0;
    EvictedCertificates evicted;
    std::optional<BeladyBound> belady;

    QueueStatistics queue;
    PeriodStatistics after_cold_start;
};

}  // namespace obu
