#include "platform/results/summary/summary_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "models/engines/support/measured_engine.h"
#include "obusim/errors.h"
#include "platform/results/summary/cost_json.h"

namespace obu {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 2;
constexpr const char* kThreadsKey = "run.threads";

Json figure(Figure value) {
    return value ? Json(*value) : Json();
}

Json text_or_null(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

std::string dump(const Json& json, int indent) {
    // Names from users' files need not be UTF-8.
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json value_of(const KeyValue& value) {
    return std::visit([](const auto& alternative) { return Json(alternative); }, value);
}

Json config_json(const KeyValues& config) {
    Json json = Json::object();
    for (const auto& [key, value] : config) {
        if (key != kThreadsKey) {
            Json* node = &json;
            std::istringstream parts(key);
            for (std::string part; std::getline(parts, part, '.');) {
                node = &(*node)[part];
            }
            *node = value_of(value);
        }
    }
    return json;
}

template <typename Filter>
Json outcomes_json(const OutcomeCounts& counts, const Filter& is_listed) {
    Json json = Json::object();
    for (std::size_t index = 0; index < kOutcomeNames.size(); ++index) {
        if (const auto outcome = static_cast<Outcome>(index); is_listed(outcome)) {
            json[std::string(name_of(outcome))] = counts[outcome];
        }
    }
    return json;
}

Json rx_json(const Summary& summary) {
    const OutcomeCounts& counts = summary.statistics.rx.outcomes;
    return {{"offered", counts.total()},
            {"verified", counts[Outcome::Verified]},
            {"rejected", counts.rejected()},
            {"dropped", counts.dropped()},
            {"in_flight", counts[Outcome::InFlight]},
            {"outcomes", outcomes_json(counts, [](Outcome outcome) { return outcome != Outcome::Signed; })},
            {"assumed", summary.statistics.assumed},
            {"predating_replay_filter", summary.statistics.predating_replay_filter},
            {"mean_bytes", figure(summary.statistics.envelopes.mean_bytes())},
            {"certificate_share", figure(summary.statistics.envelopes.certificate_share())},
            {"honest", summary.statistics.of(Fault::None).total()},
            {"loss", figure(summary.loss())},
            {"design_loss", figure(summary.design_loss())}};
}

Json tx_json(const OutcomeCounts& counts) {
    return {{"requested", counts.total()},
            {"signed", counts[Outcome::Signed]},
            {"dropped", counts.dropped() + counts.rejected()},
            {"in_flight", counts[Outcome::InFlight]},
            {"loss", figure(counts.loss())}};
}

Json source_json(const SourceReport& report) {
    const auto& neighbours = report.neighbours;
    return {{"ignored", report.ignored},
            {"neighbours",
             {{"distinct", neighbours ? Json(neighbours->distinct) : Json()},
              {"mean", neighbours ? Json(neighbours->mean) : Json()},
              {"max", neighbours ? Json(neighbours->max) : Json()}}},
            {"ego", text_or_null(report.ego)}};
}

Json channel_json(const std::optional<ChannelReport>& channel) {
    return {{"busy_ratio", channel ? Json(channel->busy_ratio) : Json()},
            {"lost_to_distance", channel ? Json(channel->lost_to_distance) : Json()},
            {"lost_to_congestion", channel ? Json(channel->lost_to_congestion) : Json()},
            {"lost_to_collision", channel ? Json(channel->lost_to_collision) : Json()}};
}

Json distribution_json(const Histogram& histogram) {
    return {{"mean", figure(histogram.mean_ms())},
            {"p50", figure(histogram.percentile_ms(50))},
            {"p95", figure(histogram.percentile_ms(95))},
            {"p99", figure(histogram.percentile_ms(99))},
            {"max", figure(histogram.max_ms())}};
}

Json latency_json(const Summary& summary) {
    Json stages;
    for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
        stages[std::string(kStageNames[stage])] = figure(summary.stage_mean_ms(stage));
    }
    return {{"rx", distribution_json(summary.statistics.rx.latency)},
            {"tx", distribution_json(summary.statistics.tx.latency)},
            {"rx_stages", stages}};
}

Json cache_json(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    return {{"lookups", statistics.cache.lookups()},
            {"hits", statistics.cache.hits},
            {"misses", statistics.cache.misses},
            {"evictions", statistics.evictions},
            {"hit_rate", figure(statistics.cache.hit_rate())},
            {"misses_after_eviction", statistics.misses_after_eviction},
            {"belady_hit_rate", figure(summary.belady_hit_rate())}};
}

Json utilisation_json(const Summary& summary) {
    Json json;
    for (const auto& [block, share] : summary.loads()) {
        json[std::string(block)] = figure(share);
    }
    return json;
}

Json engine_use_json(const EngineUse& use) {
    return {{"messages", use.messages},
            {"mean_cycles", figure(ratio(use.cycles, use.messages))},
            {"mean_held_ms", figure(ratio(in_milliseconds(use.held), use.messages))},
            {"mean_square_held_ms2", figure(ratio(use.held_squared_ms2, use.messages))},
            {"mean_wait_ms", figure(ratio(in_milliseconds(use.waited), use.messages))}};
}

Json queue_json(const Summary& summary) {
    const QueueStatistics& queue = summary.statistics.queue;
    const Figure mean = queue.mean(summary.end.time);
    return {{"mean", figure(mean)}, {"max", mean ? Json(queue.max()) : Json()}};
}

bool has_measured_engine(const ObuParams& obu) {
    const auto pool = obu.pool();
    const auto measured = [](const EngineGroup& group) { return is_measured(*group.engine); };
    return std::any_of(pool.begin(), pool.end(), measured) ||
           (obu.signing_engine && measured(*obu.signing_engine));
}

Json engines_json(const Summary& summary) {
    Json engines{{"rx", engine_use_json(summary.statistics.rx.engine)},
                 {"tx", engine_use_json(summary.statistics.tx.engine)},
                 {"software_share", figure(summary.software_share())}};
    if (const ObuParams& obu = summary.obu; has_measured_engine(obu)) {
        engines["cycles_from"] = obu.backend == nullptr && !obu.assume_all ? "rtl" : "rtl_sample";
    }
    if (summary.obu.other_engines.empty()) {
        return engines;
    }
    const auto pool = summary.obu.pool();
    const auto times = summary.busy.pool_times(summary.obu);
    std::map<std::string, std::pair<unsigned, TimeSum>> by_type;
    for (std::size_t group = 0; group < pool.size(); ++group) {
        by_type[pool[group].type].first += pool[group].count;
        by_type[pool[group].type].second += times[group];
    }
    for (const auto& [type, use] : by_type) {
        const auto& [count, busy] = use;
        engines["pool"][type] = {
            {"count", count},
            {"utilisation",
             figure(ratio(busy.count(), static_cast<double>(summary.window().count()) * count))}};
    }
    return engines;
}

Json faults_json(const Summary& summary) {
    Json json;
    for (std::size_t index = 1; index < kFaultLabels.size(); ++index) {
        const auto fault = static_cast<Fault>(index);
        const OutcomeCounts& counts = summary.statistics.of(fault);
        json[std::string(kFaultLabels[index])] = {
            {"offered", counts.total()},
            {"verified", counts[Outcome::Verified]},
            {"outcomes", outcomes_json(counts, [&](Outcome outcome) { return counts[outcome] > 0; })},
            {"engine_share", figure(summary.engine_share(fault))}};
    }
    return json;
}

void add_awareness(Json& json, const AwarenessFigures& figures) {
    json["messages"] = figures.due;
    json["within_deadline"] = figure(figures.within_deadline());
    json["cryptographic_loss"] = figure(figures.cryptographic_loss());
    json["neighbour_s"] = in_milliseconds(figures.in_range) / 1e3;
    json["heard_share"] = figure(figures.heard_share());
    json["age_ms"] = {{"mean", figure(figures.mean_age_ms())}, {"max", figure(figures.max_age_ms())}};
    json["contacts"] = figures.first_verified.count();
    json["never_heard"] = figures.in_range > TimeSum{} ? Json(figures.never_heard) : Json();
    json["first_verified_ms"] = distribution_json(figures.first_verified);
}

Json awareness_json(const Awareness& awareness) {
    Json json;
    add_awareness(json, awareness.overall());
    json["by_distance"] = Json::array();
    const double band_m = awareness.params().band_m;
    for (std::size_t index = 0; index < awareness.bands().size(); ++index) {
        const auto position = static_cast<double>(index);
        Json band = {{"from_m", position * band_m},
                     {"to_m", index + 1 < Awareness::kMaxBands ? Json((position + 1) * band_m) : Json()}};
        add_awareness(band, awareness.bands()[index]);
        json["by_distance"].push_back(band);
    }
    json["worst_heard"] = Json::array();
    for (const PoorContact& contact : awareness.worst_heard()) {
        json["worst_heard"].push_back({{"vehicle", contact.vehicle},
                                       {"first_contact_s", to_seconds(contact.first_contact)},
                                       {"in_range_s", to_seconds(contact.in_range)},
                                       {"unheard_s", to_seconds(contact.unheard)},
                                       {"max_age_s", to_seconds(contact.max_age)},
                                       {"nearest_unheard_m", contact.nearest_unheard_m},
                                       {"verified_beacons", contact.verified_beacons}});
    }
    return json;
}

Json reassembly_json(const ReassemblyCounts& counts) {
    return {{"fragments", counts.fragments},
            {"joined", counts.joined},
            {"dropped", counts.dropped},
            {"dropped_certificates", counts.dropped_certificates}};
}

Json summary_json(const Summary& summary) {
    const Statistics& statistics = summary.statistics;
    const auto bottleneck = summary.bottleneck();
    return {{"schema", kSchema},
            {"config", config_json(summary.end.config)},
            {"simulated_s", to_seconds(summary.end.time)},
            {"measured_s", to_seconds(summary.window())},
            {"interrupted", summary.end.interrupted},
            {"stopped_by", text_or_null(summary.end.stopped_by)},
            {"rx", rx_json(summary)},
            {"source", source_json(summary.end.source)},
            {"channel", channel_json(summary.end.source.channel)},
            {"tx", tx_json(statistics.tx.outcomes)},
            {"latency_ms", latency_json(summary)},
            {"cache", cache_json(summary)},
            {"throughput_per_s",
             {{"verified", figure(summary.per_second(statistics.rx.throughput))},
              {"signed", figure(summary.per_second(statistics.tx.throughput))}}},
            {"utilisation", utilisation_json(summary)},
            {"bottleneck", bottleneck ? Json(bottleneck->block) : Json()},
            {"findings",
             {{"overloaded", summary.is_overloaded()},
              {"cache_too_small", summary.cache_is_too_small()},
              {"replay_filter_too_small", statistics.predating_replay_filter > 0},
              {"cold_start", summary.cold_start_dominates()},
              {"stalled", summary.end.stalled}}},
            {"queue", queue_json(summary)},
            {"engine", engines_json(summary)},
            {"faults", faults_json(summary)},
            {"awareness", awareness_json(summary.awareness)},
            {"security_bits", summary.security_bits() ? Json(*summary.security_bits()) : Json()},
            {"area", area_json(summary)},
            {"energy", energy_json(summary)}};
}

void add_part_figure(Json& summary, const std::string& name, double value) {
    Json* place = &summary;
    bool is_taken = true;
    std::istringstream words(name);
    for (std::string word; std::getline(words, word, '.');) {
        if (is_taken && !place->is_object()) {
            break;
        }
        is_taken = place->contains(word);
        place = &(*place)[word];
    }
    if (is_taken) {
        throw SimulationError(
            fmt::format("a part of the traffic names a figure \"{}\", which the summary has already", name));
    }
    *place = std::isfinite(value) ? Json(value) : Json();
}

void list_figures(const Json& json, const std::string& name, FigureTable& figures) {
    if (json.is_structured()) {
        if (json.is_array()) {
            figures[name + "[]"] = std::nullopt;
        }
        for (const auto& item : json.items()) {
            list_figures(item.value(), name.empty() ? item.key() : name + "." + item.key(), figures);
        }
    } else if (json.is_boolean()) {
        figures[name] = json.get<bool>() ? 1 : 0;
    } else if (!json.is_string()) {
        figures[name] = json.is_null() ? std::nullopt : Figure(json.get<double>());
    }
}

/// Not from getrusage(), whose peak includes that of the process that started this one.
Figure peak_rss_mb() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kilobytes = 0; word == "VmHWM:" && status >> kilobytes) {
            return kilobytes / 1024;
        }
    }
    return std::nullopt;
}

}  // namespace

SummaryDocument summary_document(const Summary& summary) {
    Json json = summary_json(summary);
    if (summary.obu.fragments.frame_bytes > 0) {
        json["reassembly"] = reassembly_json(summary.statistics.reassembly);
    }
    for (const auto& [name, value] : summary.end.source.figures) {
        add_part_figure(json, name, value);
    }
    SummaryDocument document{dump(json, 2) + "\n", {}};
    list_figures(json, "", document.figures);
    return document;
}

FigureTable figures_in(std::string_view json) {
    FigureTable figures;
    list_figures(Json::parse(json), "", figures);
    return figures;
}

std::string host_json(const RunEnd& end) {
    const auto threads = end.config.find(kThreadsKey);
    const Json json = {
        {"wall_s", end.wall_s},
        {"peak_rss_mb", figure(peak_rss_mb())},
        {"version", end.version},
        {"run", {{"threads", threads == end.config.end() ? Json() : value_of(threads->second)}}}};
    return dump(json, 2) + "\n";
}

std::string json_string(std::string_view text) {
    return dump(Json(text), -1);
}

}  // namespace obu
