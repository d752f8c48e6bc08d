#include "platform/results/summary/summary.h"

#include <algorithm>
#include <array>
#include <climits>

namespace obu {
namespace {

/// The share of messages from which a cause is worth a sentence.
constexpr double kNoticeable = 0.01;
constexpr double kNoticeableMissRate = 0.005;
constexpr double kSaturated = 0.98;
/// Of the time for which messages queue, the share that engines must work to count as the limit.
constexpr double kUnhindered = 0.9;
/// The blocks that work on a message between the queue and its engine's release.
constexpr std::array kEngineFeeders{Block::Controller, Block::Dna,    Block::Cache,
                                    Block::Hash,       Block::Cipher, Block::Prng};

Figure miss_rate(const LookupCounts& counts) {
    return ratio(counts.misses, counts.lookups());
}

}  // namespace

SimTime Summary::window() const {
    return std::max(SimTime{}, end.time - params.warmup);
}

Figure Summary::stage_mean_ms(std::size_t stage) const {
    return ratio(in_milliseconds(statistics.stages[stage]), statistics.rx.latency.count());
}

Figure Summary::software_share() const {
    const auto time_of = [this](Block block) { return busy.measured()[static_cast<std::size_t>(block)]; };
    return ratio(busy.software_time().count(),
                 static_cast<double>((time_of(Block::Engine) + time_of(Block::SigningEngine)).count()));
}

Figure Summary::engine_share(Fault fault) const {
    return ratio(busy.engine_time(fault).count(),
                 busy.measured()[static_cast<std::size_t>(Block::Engine)].count());
}

Figure Summary::belady_hit_rate() const {
    return statistics.belady ? ratio(statistics.belady->hits(), statistics.cache.lookups()) : std::nullopt;
}

Amount Summary::energy_per_verified_uj() const {
    const Figure factor = ratio(1e3, statistics.rx.throughput);
    return factor ? times(energy.total_mj, exactly(*factor)) : std::nullopt;
}

Amount Summary::mean_power_mw() const {
    return times(energy.total_mj, exactly(ratio(1, to_seconds(window())).value_or(0)));
}

std::optional<unsigned> Summary::security_bits() const {
    std::optional<unsigned> bits = statistics.security_bits;
    if (params.scheme != nullptr) {
        bits = std::min(bits.value_or(UINT_MAX), params.scheme->facts().security_bits);
    }
    return bits > 0U ? bits : std::nullopt;
}

std::vector<BlockLoad> Summary::loads() const {
    std::vector<BlockLoad> result;
    result.reserve(kBlockNames.size() + 1);
    for (std::size_t index = 0; index < kBlockNames.size(); ++index) {
        result.push_back(
            {kBlockNames[index], utilisation(static_cast<Block>(index), busy.measured(), window(), obu)});
    }
    // The IPM reports no activity, but takes the same time over each payload.
    const TimeSum ipm_busy = TimeSum(obu.ipm_service) * statistics.rx.throughput;
    result.push_back({"ipm", ratio(std::min<TimeSum>(ipm_busy, window()).count(), window().count())});
    return result;
}

std::optional<BlockLoad> Summary::busiest() const {
    auto all = loads();
    // In a mixed pool, the only engines that can do the jobs may be saturated while others idle.
    Figure& engines = all[static_cast<std::size_t>(Block::Engine)].utilisation;
    const auto pool = obu.pool();
    const auto times = busy.pool_times(obu);
    for (std::size_t group = 0; group < pool.size(); ++group) {
        engines = std::max(
            engines, ratio(times[group].count(), static_cast<double>(window().count()) * pool[group].count));
    }
    const auto most = std::max_element(all.begin(), all.end(), [](const auto& one, const auto& other) {
        return one.utilisation < other.utilisation;
    });
    return most->utilisation > 0 && !end.stalled ? std::optional(*most) : std::nullopt;
}

std::optional<BlockLoad> Summary::bottleneck() const {
    const auto all = loads();
    const auto load_of = [&all](Block block) { return all[static_cast<std::size_t>(block)]; };
    if (expansion_overflows_queue()) {
        return load_of(Block::Cipher);
    }
    const auto most = busiest();
    // Engines that never waited would be busy for at least as long as messages queue.
    const double least_unhindered = kUnhindered * statistics.queue.backlog_share(end.time).value_or(0);
    if (!most || most->block != load_of(Block::Engine).block || most->utilisation >= least_unhindered) {
        return most;
    }
    const BlockLoad feeder =
        load_of(*std::max_element(kEngineFeeders.begin(), kEngineFeeders.end(), [&](Block one, Block other) {
            return load_of(one).utilisation < load_of(other).utilisation;
        }));
    return feeder.utilisation > 0 ? feeder : most;
}

bool Summary::is_overloaded() const {
    if (end.stalled) {
        return false;
    }
    // In a short run a deep queue hides the loss that is to come.
    const auto most = busiest();
    const bool backlog_grows =
        most && most->utilisation > kSaturated && statistics.queue.mean(end.time) > 1 &&
        ratio(statistics.rx.outcomes[Outcome::InFlight], statistics.rx.outcomes.total()) > kNoticeable;
    // What reassembly gives up says nothing of the OBU's speed.
    const OutcomeCounts& received = statistics.rx.outcomes;
    const auto overflow =
        received[Outcome::QueueFull] + received[Outcome::TooOld] - statistics.reassembly.dropped;
    return ratio(overflow, received.decided()) > kNoticeable ||
           statistics.tx.outcomes.overflow() > kNoticeable || backlog_grows;
}

bool Summary::expansion_overflows_queue() const {
    return !end.stalled && 2 * statistics.dropped_while_expanding > statistics.rx.outcomes.dropped();
}

bool Summary::cache_is_too_small() const {
    const LookupCounts& cache = statistics.cache;
    const std::uint64_t avoidable = obu.cache_entries == 0 ? cache.misses : statistics.misses_after_eviction;
    return ratio(avoidable, cache.lookups()) > kNoticeable;
}

std::vector<std::string> Summary::doubled_by_cold_start() const {
    const PeriodStatistics& later = statistics.after_cold_start;
    std::vector<std::string> names;
    const auto compare = [&names](const char* name, Figure whole_run, Figure afterwards) {
        if (whole_run && afterwards && *whole_run > 2 * *afterwards) {
            names.emplace_back(name);
        }
    };
    if (miss_rate(statistics.cache) > kNoticeableMissRate) {
        compare("the miss rate", miss_rate(statistics.cache), miss_rate(later.cache));
    }
    compare("the p99 latency", statistics.rx.latency.percentile_ms(99), later.latency.percentile_ms(99));
    compare("the loss", loss(), later.honest.loss());
    return names;
}

bool Summary::cold_start_dominates() const {
    if (params.warmup >= kColdStart || obu.cache_entries == 0 || statistics.cache.misses == 0) {
        return false;
    }
    if (statistics.after_cold_start.cache.lookups() > 0) {
        return !doubled_by_cold_start().empty();
    }
    // If nothing verifies, the cache stays empty however long the run.
    return miss_rate(statistics.cache) > kNoticeableMissRate && !cache_is_too_small() &&
           (statistics.cache.hits > 0 || statistics.rx.outcomes[Outcome::UnknownIssuer] == 0);
}

}  // namespace obu
