#include "platform/results/summary/findings_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "platform/results/summary/plain_text.h"

namespace obu::plain_text {
namespace {

constexpr double kNearlyFull = 0.9;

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
}  // namespace obu::plain_text

std::string obu::findings_text(const Summary& summary) {
    using namespace plain_text;
    std::string text;
    for (const auto finding :
         {overload_finding, reassembly_finding, cache_finding, replay_finding, cold_start_finding,
          slot_finding, software_finding, support_finding, rule_finding, trust_finding}) {
        text += paragraph(finding(summary));
    }
    return text;
}
