#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/config.h"
#include "obusim/errors.h"
#include "obusim/parts.h"
#include "obusim/simulation.h"
#include "platform/cli/commands/commands.h"
#include "platform/results/summary/figure_names.h"
#include "platform/results/summary/requirement.h"

namespace obu {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxQuestionBytes = std::size_t{16} << 20;
constexpr std::ptrdiff_t kMaxQuestionTables = 200'000;

json number_or_null(Figure value) {
    return value ? json(*value) : json();
}

Figure number_if_any(const json& value) {
    return value.is_null() ? std::nullopt : Figure(value.get<double>());
}

/// Only a summary knows them all, and this one takes milliseconds.
FigureTable known_figures() {
    Simulation simulation(load_config({}, {"run.duration_s=0.3", "run.crypto=none"}, builtin_parts()), {});
    return figures_in(simulation.run().results.json);
}

json answer_terms(const json& /*question*/) {
    return {{"version", program_version()},
            {"loss_limit", Requirement::kDefaultLossLimit},
            {"witnesses", Requirement::kWitnesses}};
}

json answer_units(const json& question) {
    json units = json::array();
    for (const json& name : question.at("names")) {
        const FigureUnit unit = figure_unit(name.get<std::string>());
        units.push_back(
            {{"symbol", unit.symbol}, {"scale", unit.scale}, {"most", number_or_null(unit.most)}});
    }
    return units;
}

json answer_figures(const json& question) {
    const FigureTable known = known_figures();
    json names = json::array();
    for (const json& name : question.at("names")) {
        names.push_back(figure_named(name.get<std::string>(), known));
    }
    return names;
}

json answer_conditions(const json& question) {
    const Requirement requirement(question.at("require").get<std::vector<std::string>>(), known_figures(),
                                  true);
    json conditions = json::array();
    for (const auto& condition : requirement.conditions()) {
        conditions.push_back({{"figure", condition.figure},
                              {"comparison", condition.comparison},
                              {"limit", condition.limit},
                              {"is_waived_when_idle", condition.is_waived_when_idle}});
    }
    return conditions;
}

Requirement::Evidence evidence_in(const json& design) {
    Requirement::Evidence evidence;
    for (const auto& figure : design.items()) {
        const json& given = figure.value();
        const auto part = [&given](const char* name) {
            return given.contains(name) ? number_if_any(given.at(name)) : std::nullopt;
        };
        Requirement::Estimate estimate{{}, part("mean"), part("low"), part("high"), part("counted_high")};
        for (const json& value : given.at("runs")) {
            estimate.runs.push_back(number_if_any(value));
        }
        evidence[figure.key()] = std::move(estimate);
    }
    return evidence;
}

json answer_verdicts(const json& question) {
    constexpr std::array kCauses{"no_value", "mean", "interval", "count", "stall", "backlog"};
    std::vector<Requirement::Condition> conditions;
    for (const json& given : question.at("conditions")) {
        conditions.push_back({given.at("figure").get<std::string>(),
                              given.at("comparison").get<std::string>(), given.at("limit").get<double>(),
                              given.value("is_waived_when_idle", false)});
    }
    const Requirement requirement(conditions);
    json verdicts = json::array();
    for (const json& design : question.at("designs")) {
        for (const auto& condition : conditions) {
            if (!design.is_object() || !design.contains(condition.figure)) {
                throw InputError(fmt::format("standard input: a design lacks {}", shown(condition.figure)));
            }
        }
        const auto judgement = requirement.judge(evidence_in(design));
        json misses = json::array();
        for (const auto& miss : judgement.misses) {
            misses.push_back({{"cause", kCauses.at(static_cast<std::size_t>(miss.cause))},
                              {"condition", miss.condition},
                              {"value", miss.value},
                              {"run", miss.run}});
        }
        verdicts.push_back({{"misses", misses}, {"headroom", number_or_null(judgement.headroom)}});
    }
    return verdicts;
}

json read_question() {
    const std::string text = read_file("/dev/stdin");
    const auto tables = std::count_if(text.begin(), text.end(), [](char c) { return c == '[' || c == '{'; });
    if (text.size() > kMaxQuestionBytes || tables > kMaxQuestionTables) {
        throw InputError(
            fmt::format("standard input: past the limit of {} MB or {} lists and objects; ask in parts",
                        kMaxQuestionBytes >> 20, kMaxQuestionTables));
    }
    return json::parse(text);
}

ExitStatus answer_question(const Arguments& arguments) {
    const std::map<std::string, json (*)(const json&)> topics{{"terms", answer_terms},
                                                              {"units", answer_units},
                                                              {"figures", answer_figures},
                                                              {"conditions", answer_conditions},
                                                              {"verdicts", answer_verdicts}};
    const std::string name = *arguments.value("TOPIC");
    const auto topic = topics.find(name);
    if (topic == topics.end()) {
        throw InputError(
            fmt::format("unknown topic {}; use terms, units, figures, conditions or verdicts", shown(name)));
    }
    try {
        fmt::print("{}\n",
                   topic->second(read_question()).dump(-1, ' ', false, json::error_handler_t::replace));
    } catch (const json::exception& error) {
        throw InputError(fmt::format("standard input: no question about {}: {}", name, error.what()));
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand ask_command() {
    return {"ask",
            "For obusim-explore: answer a JSON question about figures, units or requirements",
            {{Parameter::Kind::Required, "TOPIC", "",
              "terms, units, figures, conditions or verdicts. The question comes on standard input"}},
            {"obusim ask units < question.json"},
            answer_question};
}

}  // namespace obu
