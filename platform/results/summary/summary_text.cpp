#include "platform/results/summary/summary_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <sstream>
#include <vector>
#include "platform/results/cost/technology.h"

#include "models/engines/support/measured_engine.h"

namespace obu {
namespace {

constexpr std::size_t kWidth = 100;
constexpr std::size_t kLabelWidth = 13;
constexpr double kNearlyFull = 0.9;

using Parts = std::vector<std::string>;

/// Three significant digits or all of the whole part, with thousands set apart.
std::string number(double value) {
    const int magnitude = value > 0 ? static_cast<int>(std::floor(std::log10(value))) : 2;
    const int decimals = value == std::floor(value) ? 0 : std::clamp(2 - magnitude, 0, 9);
    std::string text = fmt::format("{:.{}f}", value, decimals);
    for (auto place = std::min(text.find('.'), text.size()); place > 3; place -= 3) {
        text.insert(place - 3, ",");
    }
    return text;
}

std::string count(std::uint64_t value) {
    return number(static_cast<double>(value));
}

/// Never rounds a little to none, or nearly all to all.
std::string percent(Figure share, int decimals = 1) {
    if (!share) {
        return "-";
    }
    if (*share == 0 || *share == 1) {
        return *share == 0 ? "0%" : "100%";
    }
    const double step = std::pow(10, -decimals);
    const double value = *share * 100;
    if (value < step || (value > 100 - step && value < 100)) {
        return fmt::format("{}{:.{}f}%", value < step ? '<' : '>', value < step ? step : 100 - step,
                           decimals);
    }
    return fmt::format("{:.{}f}%", value, decimals);
}

std::string milliseconds(Figure value) {
    if (!value) {
        return "-";
    }
    return *value < 1000 ? number(*value) + " ms" : number(*value / 1000) + " s";
}

/// A name from a user's file must not steer the terminal.
std::string printable(std::string text) {
    std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    return text;
}

std::string join(const Parts& parts, const char* before_last = ", ") {
    std::string text;
    for (const std::string& part : parts) {
        text += (text.empty() ? "" : &part == &parts.back() ? before_last : ", ") + part;
    }
    return text;
}

std::string wrap(std::string line, const Parts& pieces, std::size_t indent) {
    std::string text;
    bool is_first = true;
    for (const std::string& piece : pieces) {
        if (!is_first && line.size() + 1 + piece.size() > kWidth) {
            text += line + "\n";
            line = std::string(indent, ' ') + piece;
        } else {
            line += (is_first ? "" : " ") + piece;
        }
        is_first = false;
    }
    return text + line + "\n";
}

std::string row(std::string_view label, Parts parts) {
    if (parts.empty()) {
        return "";
    }
    std::for_each(parts.begin(), parts.end() - 1, [](std::string& part) { part += ","; });
    return wrap(fmt::format("{:<{}}", label, kLabelWidth), parts, kLabelWidth);
}

std::string paragraph(const std::string& text) {
    Parts words;
    std::istringstream stream(text);
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words.empty() ? "" : "\n" + wrap("", words, 0);
}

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

std::string slot_finding(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    const auto dropped = statistics.rx.outcomes[Outcome::TooLong] + statistics.tx.outcomes[Outcome::TooLong];
    return dropped == 0 ? ""
                        : fmt::format(
                              "SLOTS TOO SHORT: {} of the messages did not fit in {} bytes. Raise "
                              "queue.slot_bytes.",
                              count(dropped), count(summary.obu.slot_bytes));
}

std::string overload_finding(const Summary& summary) {
    if (summary.end.stalled) {
        return "STALLED: messages are waiting, and the firmware does nothing about them.";
    }
    const auto busiest = summary.busiest();
    const auto bottleneck = summary.bottleneck();
    if (!summary.is_overloaded() || !busiest || !bottleneck) {
        return "";
    }
    const Figure received = summary.statistics.rx.outcomes.overflow();
    const Figure own = summary.statistics.tx.outcomes.overflow();
    const std::string effect =
        std::max(received, own) > 0
            ? fmt::format("{} of the {} messages were dropped, and the latency covers only the rest.",
                          percent(std::max(received, own)), own > received ? "OBU's own" : "received")
            : "messages come faster than they leave, and a longer run would drop some.";
    if (summary.expansion_overflows_queue()) {
        return fmt::format(
            "OVERLOADED: {} The bottleneck is cipher: most were lost while it expanded a period's linkage "
            "seeds, and waiting messages held the slots. Raise cipher.cores or queue.depth.",
            effect);
    }
    if (bottleneck->block != busiest->block) {
        return fmt::format(
            "OVERLOADED: {} The bottleneck is {}, busy {} of the time: the engines wait for it while "
            "messages "
            "queue, and are busy only {}. Make it faster, or let it work ahead (queue.lookahead).",
            effect, bottleneck->block, percent(bottleneck->utilisation), percent(busiest->utilisation));
    }
    const OutcomeCounts& outcomes = summary.statistics.rx.outcomes;
    const char* cause = outcomes[Outcome::TooOld] > outcomes[Outcome::QueueFull]
                            ? "messages wait too long (queue.max_wait_ms), or give way (queue.keep_newest)"
                            : "bursts overflow the queue (queue.depth), or the blocks wait for each other "
                              "(queue.lookahead)";
    return fmt::format(
        "OVERLOADED: {} The bottleneck is {}, busy {} of the time.{}", effect, busiest->block,
        percent(busiest->utilisation),
        busiest->utilisation > kNearlyFull ? "" : fmt::format(" No block is saturated: {}.", cause));
}

std::string reassembly_finding(const Summary& summary) {
    const ReassemblyCounts& counts = summary.statistics.reassembly;
    if (counts.dropped + counts.dropped_certificates == 0) {
        return "";
    }
    return fmt::format(
        "REASSEMBLY: with {} bytes the OBU gave up {} messages (queue_full) and {} certificates "
        "(unknown_signer) whose parts had all arrived. Raise reassembly.bytes or, if fragments come slowly, "
        "reassembly.timeout_ms.",
        count(summary.obu.fragments.memory_bytes), count(counts.dropped), count(counts.dropped_certificates));
}

std::string cache_finding(const Summary& summary) {
    if (!summary.cache_is_too_small()) {
        return "";
    }
    const Statistics& statistics = summary.statistics;
    const auto& neighbours = summary.end.source.neighbours;
    const std::string cause =
        summary.obu.cache_entries == 0
            ? "NO CACHE: every lookup misses."
            : fmt::format(
                  "CACHE TOO SMALL: with {} entries{}, {} of the lookups missed a certificate that had "
                  "been evicted.",
                  count(summary.obu.cache_entries),
                  neighbours ? fmt::format(" for up to {} neighbours", count(neighbours->max)) : "",
                  percent(ratio(statistics.misses_after_eviction, statistics.cache.lookups())));
    return fmt::format("{} A miss costs the engine a certificate check as well{}. Raise cache.entries.",
                       cause,
                       statistics.rx.outcomes[Outcome::UnknownSigner] > 0
                           ? ", or loses a message that carries only a digest (unknown_signer)"
                           : "");
}

std::string replay_finding(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    std::string text;
    if (statistics.predating_replay_filter > 0) {
        text = fmt::format(
            "REPLAY FILTER TOO SMALL: with {} entries it had to forget messages that still counted as fresh, "
            "so "
            "it refused {} as replayed that may have been new. Raise security.replay_entries. ",
            count(summary.obu.replay_entries), count(statistics.predating_replay_filter));
    }
    if (const auto copies = statistics.of(Fault::Replay)[Outcome::Verified];
        copies > 0 && summary.obu.firmware.check_replay) {
        text += fmt::format(
            "FIRST COPIES: {} of the attacker's copies were verified in place of an original that the OBU "
            "had "
            "lost or not yet checked. No message passed twice.",
            count(copies));
    }
    return text;
}

std::string cold_start_finding(const Summary& summary) {
    if (!summary.cold_start_dominates()) {
        return "";
    }
    const PeriodStatistics& later = summary.statistics.after_cold_start;
    if (later.cache.lookups() == 0) {
        return "COLD START: the cache began empty, and the run is too short to show a steady state.";
    }
    return fmt::format(
        "COLD START: the cache began empty, and that drives {}. After the first {:g} s the hit rate is {}, "
        "p99 {} and loss {}. Set run.warmup_s to leave the start out.",
        join(summary.doubled_by_cold_start(), " and "), to_seconds(kColdStart),
        percent(later.cache.hit_rate(), 2), milliseconds(later.latency.percentile_ms(99)),
        percent(later.honest.loss(), 2));
}

std::string software_finding(const Summary& summary) {
    if (summary.busy.software_time() == TimeSum{}) {
        return "";
    }
    return fmt::format(
        "SOFTWARE: for {} of their busy time the engines waited for their hosts, which did the jobs on "
        "curves that they lack. The keys under software set that time, and the hosts count in area and "
        "energy.",
        percent(summary.software_share(), 1));
}

std::string support_finding(const Summary& summary) {
    const auto refused = summary.statistics.of(Fault::None)[Outcome::Unsupported];
    if (refused == 0) {
        return "";
    }
    Parts curves;
    for (const Scheme* scheme : supported_schemes(summary.obu)) {
        curves.push_back(scheme->facts().name);
    }
    return fmt::format(
        "UNSUPPORTED: for {} of the messages the OBU lacks the format or the curve, so they put no load "
        "on the engine. It has {}.",
        count(refused), join(curves, " and "));
}

std::string assumption_causes(const ObuParams& obu) {
    if (obu.assume_all) {
        return "run.crypto=none";
    }
    const FirmwareSettings& firmware = obu.firmware;
    Parts causes;
    if (firmware.accept_unknown_issuer) {
        causes.emplace_back("an unknown issuer, by security.unknown_issuer");
    }
    if ((firmware.check_freshness || firmware.check_validity) &&
        firmware.enforced({Rule::GenerationTime}).empty()) {
        causes.emplace_back("a missing generation time");
    }
    if (!firmware.enforced({Rule::Region, Rule::NestedRegions}).empty()) {
        causes.emplace_back("a region that needs borders or a location that was not sent");
    }
    return join(causes, " or ");
}

std::string remedy_for(Rule rule) {
    if (rule == Rule::CriticalFields) {
        return "a CA's certificate has a choice or a list that the OBU cannot handle, so it cannot be waived";
    }
    const std::string waiver =
        fmt::format("security.waived_rules={} turns it off", kRuleNames[static_cast<std::size_t>(rule)]);
    return rule == Rule::CertificateForm ? waiver
                                         : fmt::format("{}, as does taking {} out of security.checks", waiver,
                                                       kValidityRules.has(rule) ? "validity" : "permissions");
}

/// Of honest senders only, which all those of a recording count as.
std::string rule_finding(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    Parts sentences;
    for (std::size_t index = 0; index < kRuleNames.size(); ++index) {
        if (const auto breaches = statistics.breaches[index]; breaches > 0) {
            sentences.push_back(fmt::format("The rule {} rejects {} of the messages; {}.", kRuleNames[index],
                                            count(breaches), remedy_for(static_cast<Rule>(index))));
        }
    }
    const OutcomeCounts& honest = statistics.of(Fault::None);
    for (const auto& [outcome, check] :
         {std::pair(Outcome::Stale, "freshness"), {Outcome::Replayed, "replay"}}) {
        if (2 * honest[outcome] > honest.total()) {
            sentences.push_back(
                fmt::format("Most of the messages are {}; taking {} out of security.checks turns that off.",
                            name_of(outcome), check));
        }
    }
    return sentences.empty() ? "" : "RULES BROKEN: " + join(sentences, " ");
}

std::string trust_finding(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    std::string text;
    // Of honest senders only: a simulated stranger is meant to be refused.
    if (const auto refused = statistics.of(Fault::None)[Outcome::UnknownIssuer]; refused > 0) {
        text = fmt::format(
            "UNKNOWN ISSUER: for {} of the messages the CA is not among security.trust_anchors{}. Where its "
            "certificate is not public, as with US captures, run.crypto=none{} still gives the timing. ",
            count(refused),
            summary.obu.firmware.accept_unknown_issuer
                ? ""
                : "; security.unknown_issuer=accept takes explicit certificates on trust",
            summary.obu.firmware.accept_unknown_issuer ? "" : " with security.unknown_issuer=accept");
    }
    if (statistics.assumed > 0) {
        text +=
            fmt::format("ASSUMED: {} of the verified messages rest on a check that could not be made ({}).",
                        count(statistics.assumed), assumption_causes(summary.obu));
    }
    return text;
}

}  // namespace

std::string summary_text(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    if (summary.window() == SimTime{} && summary.params.warmup > SimTime{}) {
        return heading(summary) + "The run ended within its warm-up, so nothing was measured.\n";
    }
    const Figure own_loss = statistics.tx.outcomes.loss();
    return heading(summary) +
           direction_rows("received", statistics.rx, summary.loss(), summary.design_loss()) +
           stage_row(summary) + fault_rows(summary) +
           direction_rows("sent", statistics.tx, own_loss, own_loss) + load_rows(summary) +
           road_rows(summary) + cost_rows(summary) + paragraph(overload_finding(summary)) +
           paragraph(reassembly_finding(summary)) + paragraph(cache_finding(summary)) +
           paragraph(replay_finding(summary)) + paragraph(cold_start_finding(summary)) +
           paragraph(slot_finding(summary)) + paragraph(software_finding(summary)) +
           paragraph(support_finding(summary)) + paragraph(rule_finding(summary)) +
           paragraph(trust_finding(summary));
}

}  // namespace obu
