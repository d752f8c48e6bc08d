#include "platform/results/summary/summary_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "models/engines/support/measured_engine.h"
#include "platform/results/cost/technology.h"
#include "platform/results/summary/findings_text.h"
#include "platform/results/summary/plain_text.h"

namespace obu::plain_text {
namespace {

/// Such as "12 queue_full", the most frequent first.
Parts outcome_parts(const OutcomeCounts& counts) {
    std::list<Outcome> outcomes;
    for (std::size_t index = 0; index < kOutcomeNames.size(); ++index) {
        if (const auto outcome = static_cast<Outcome>(index); counts[outcome] > 0) {
            outcomes.push_back(outcome);
        }
    }
    outcomes.sort([&](Outcome one, Outcome other) {
        return std::pair(one <= Outcome::Signed, counts[one]) >
               std::pair(other <= Outcome::Signed, counts[other]);
    });
    Parts parts;
    for (const Outcome outcome : outcomes) {
        parts.push_back(fmt::format("{} {}", count(counts[outcome]), name_of(outcome)));
    }
    return parts;
}

std::string_view timing_note(const Engine& engine, const ObuParams& obu) {
    if (is_measured(engine)) {
        return obu.backend == nullptr && !obu.assume_all ? " (every job on the RTL)"
                                                         : " (cycles from a sample of RTL jobs)";
    }
    return engine.facts().timing_is_typed_in ? " (typed-in timing)" : "";
}

std::string heading(const Summary& summary) {
    Parts groups;
    for (const EngineGroup& engines : summary.obu.pool()) {
        groups.push_back(fmt::format(
            "{} {}engine{} at {:g} MHz{}", engines.count, engines.type.empty() ? "" : engines.type + " ",
            engines.count == 1 ? "" : "s", engines.clock_mhz, timing_note(*engines.engine, summary.obu)));
    }
    std::string text =
        fmt::format("{}, {:.6g} s simulated", join(groups, " and "), to_seconds(summary.end.time));
    if (summary.params.warmup > SimTime{}) {
        text += fmt::format(", the first {:g} s left out as warm-up", to_seconds(summary.params.warmup));
    }
    return text + (summary.end.interrupted ? " (interrupted)\n\n" : "\n\n");
}

std::string direction_rows(std::string_view label, const DirectionStatistics& direction, Figure loss,
                           Figure design_loss) {
    Parts outcomes = outcome_parts(direction.outcomes);
    if (outcomes.empty()) {
        return row(label, {"nothing"});
    }
    outcomes.front().insert(0, count(direction.outcomes.total()) + ": ");
    const Histogram& latency = direction.latency;
    Parts figures{"none got through"};
    if (latency.count() > 0) {
        figures = {"mean " + milliseconds(latency.mean_ms()),
                   "p50 " + milliseconds(latency.percentile_ms(50)),
                   "p99 " + milliseconds(latency.percentile_ms(99)), "max " + milliseconds(latency.max_ms())};
    }
    if (loss) {
        figures.back() += "; loss " + percent(loss, 2);
    }
    if (design_loss < loss) {
        figures.push_back(percent(design_loss, 2) + " by the design");
    }
    return row(label, outcomes) + row("  latency", figures);
}

/// The largest first, without those below `least`.
Parts ranked(const std::vector<std::pair<std::string_view, Figure>>& unsorted, double least,
             std::string (*format)(Figure)) {
    std::list items(unsorted.begin(), unsorted.end());
    items.sort([](const auto& one, const auto& other) { return one.second > other.second; });
    Parts parts;
    for (const auto& [name, value] : items) {
        if (value > 0 && (parts.empty() || value >= least)) {
            parts.push_back(fmt::format("{} {}", name, format(value)));
        }
    }
    return parts;
}

std::string stage_row(const Summary& summary) {
    std::vector<std::pair<std::string_view, Figure>> stages;
    stages.reserve(kStageNames.size());
    for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
        stages.emplace_back(kStageNames[stage], summary.stage_mean_ms(stage));
    }
    return row("  by stage",
               ranked(stages, summary.statistics.rx.latency.mean_ms().value_or(0) / 1000, milliseconds));
}

std::string load_rows(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    const auto rate = [&](std::uint64_t messages) {
        return number(summary.per_second(messages).value_or(0));
    };
    std::string text =
        row("throughput", {fmt::format("{} verified/s of {} offered/s", rate(statistics.rx.throughput),
                                       rate(statistics.rx.outcomes.total())),
                           rate(statistics.tx.throughput) + " signed/s"});
    if (statistics.cache.lookups() > 0) {
        Parts cache{"hit rate " + percent(statistics.cache.hit_rate(), 2),
                    fmt::format("{} of {} lookups missed", count(statistics.cache.misses),
                                count(statistics.cache.lookups())),
                    count(statistics.evictions) + " evicted"};
        if (statistics.belady) {
            cache.front() += fmt::format(" (Belady's bound {})", percent(summary.belady_hit_rate(), 2));
        }
        text += row("cache", cache);
    }
    std::vector<std::pair<std::string_view, Figure>> loads;
    for (const auto& [block, share] : summary.loads()) {
        loads.emplace_back(block, share);
    }
    Parts busy = ranked(loads, 0.001, [](Figure share) { return percent(share); });
    if (const auto bottleneck = summary.bottleneck()) {
        const std::string part = fmt::format("{} {}", bottleneck->block, percent(bottleneck->utilisation));
        const auto place = std::find(busy.begin(), busy.end(), part);
        const bool is_pool_type = bottleneck->block == "engine" && !summary.obu.other_engines.empty();
        (place == busy.end() ? busy.emplace_back(is_pool_type ? "the busiest type of " + part : part)
                             : *place) += " (the bottleneck)";
    }
    return text + row("utilisation", busy);
}

std::string road_rows(const Summary& summary) {
    const SourceReport& source = summary.end.source;
    Parts road;
    if (source.neighbours) {
        road.push_back(fmt::format("{} neighbours on average", number(source.neighbours->mean)));
    }
    if (source.channel) {
        road.push_back("channel busy " + percent(source.channel->busy_ratio));
        if (const auto lost = source.channel->lost_to_collision + source.channel->lost_to_congestion;
            lost > 0) {
            road.push_back(count(lost) + " frames crowded off the air");
        }
    }
    if (const ReassemblyCounts& counts = summary.statistics.reassembly; counts.fragments > 0) {
        road.push_back(fmt::format("{} fragments made {} messages", count(counts.fragments),
                                   count(counts.joined + counts.dropped)));
    }
    if (source.ignored > 0) {
        road.push_back(count(source.ignored) + " ignored in the file");
    }

    const AwarenessFigures& figures = summary.awareness.overall();
    Parts awareness;
    if (figures.due > 0) {
        awareness.push_back(fmt::format("{} verified within {:g} ms", percent(figures.within_deadline()),
                                        to_milliseconds(summary.params.awareness.deadline)));
    }
    if (figures.heard_share()) {
        awareness.push_back(fmt::format("neighbours heard {} of the time", percent(figures.heard_share())));
        awareness.push_back("mean age " + milliseconds(figures.mean_age_ms()));
    }
    if (figures.never_heard > 0) {
        awareness.push_back(fmt::format("{} of {} never heard", count(figures.never_heard),
                                        count(figures.first_verified.count())));
    }
    Parts worst;
    for (const PoorContact& contact : summary.awareness.worst_heard()) {
        if (worst.size() < 3) {
            worst.push_back(fmt::format("{} for {} of {} s (as near as {:.0f} m)", printable(contact.vehicle),
                                        number(to_seconds(contact.unheard)),
                                        number(to_seconds(contact.in_range)), contact.nearest_unheard_m));
        }
    }
    return row("traffic", road) + row("awareness", awareness) + row("  unheard", worst);
}

std::string fault_rows(const Summary& summary) {
    std::string text;
    for (std::size_t index = 1; index < kFaultLabels.size(); ++index) {
        const auto fault = static_cast<Fault>(index);
        if (const OutcomeCounts& counts = summary.statistics.of(fault); counts.total() > 0) {
            Parts parts = outcome_parts(counts);
            parts.front().insert(0, fmt::format("{} took {} of the engine's work: ", kFaultLabels[index],
                                                percent(summary.engine_share(fault))));
            text += row(text.empty() ? "faults" : "", parts);
        }
    }
    return text;
}

std::string unknown_names(const std::vector<CostItem>& items) {
    Parts names;
    for (const auto& [name, amount] : items) {
        if (!amount) {
            names.push_back(name);
        }
    }
    return join(names);
}

std::string with_range(const Estimate& amount, const std::string& unit) {
    return fmt::format("{} {}", number(amount.value), unit) +
           (amount.low < amount.high ? fmt::format(" ({} to {})", number(amount.low), number(amount.high))
                                     : "");
}

Parts area_parts(const Summary& summary) {
    const Area& area = summary.area;
    const std::string unit = printable(area.unit);
    if (!area.total) {
        const bool has_known_unit = gates_in(area.unit, summary.params.costs).has_value();
        return {fmt::format("unknown in {}: give {} under cost.area{}", unit, unknown_names(area.blocks),
                            has_known_unit ? "" : " or set cost.gates_per_unit"),
                count(area.memory_bits) + " memory bits"};
    }
    const double memory = area.blocks.back().amount->value;
    return {with_range(*area.total, unit), "logic " + number(area.total->value - memory),
            fmt::format("memory {} for {} bits", number(memory), count(area.memory_bits))};
}

std::string cost_rows(const Summary& summary) {
    const Technology& technology = summary.params.costs.technology;
    std::string text = row("area", area_parts(summary));
    if (const Amount each_uj = summary.energy_per_verified_uj()) {
        text +=
            row("energy", {with_range(*each_uj, "uJ a verified message"),
                           fmt::format("{} mW at {} nm and {:.3g} V", number(summary.mean_power_mw()->value),
                                       technology.node_nm, unit_costs(technology).volts)});
    } else if (!sum_of(summary.energy.blocks_mj)) {
        text +=
            row("energy", {"unknown until each engine has an area in gates or a power under cost.power_mw"});
    }
    if (const auto bits = summary.security_bits()) {
        text += row("security", {fmt::format("{} bits", *bits)});
    }
    return text;
}

}  // namespace
}  // namespace obu::plain_text

std::string obu::summary_text(const Summary& summary) {
    using namespace plain_text;
    const Statistics& statistics = summary.statistics;
    if (summary.window() == SimTime{} && summary.params.warmup > SimTime{}) {
        return heading(summary) + "The run ended within its warm-up, so nothing was measured.\n";
    }
    const Figure own_loss = statistics.tx.outcomes.loss();
    return heading(summary) +
           direction_rows("received", statistics.rx, summary.loss(), summary.design_loss()) +
           stage_row(summary) + fault_rows(summary) +
           direction_rows("sent", statistics.tx, own_loss, own_loss) + load_rows(summary) +
           road_rows(summary) + cost_rows(summary) + findings_text(summary);
}
