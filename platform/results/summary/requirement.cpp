#include "platform/results/summary/requirement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"
#include "obusim/errors.h"
#include "platform/results/summary/figure_names.h"

namespace obu {
namespace {

using MissCause = Requirement::Miss::Cause;

void check_comparison(const std::string& text) {
    if (text != "<" && text != "<=" && text != "==" && text != ">=" && text != ">") {
        throw InputError("write a figure, one of < <= == >= > and a number, in quotes: 'rx.loss<0.01'");
    }
}

double parse_limit(std::string_view text) {
    if (const std::string word = to_lower(text); word == "true" || word == "false") {
        return word == "true" ? 1 : 0;
    }
    if (const Figure limit = parse_decimal(text)) {
        return *limit;
    }
    throw InputError(fmt::format(
        "{} is not a plain number; write it with a decimal point and no unit, and a share as 0.01",
        shown(text)));
}

/// Whether the limit is a percentage, typed for a figure that runs from 0 to 1.
bool is_percentage(const Requirement::Condition& condition) {
    const Figure most = figure_unit(condition.figure).most;
    const bool allows_any_loss =
        is_loss_figure(condition.figure) && condition.comparison.front() == '<' && condition.limit == 1;
    return (most && condition.limit > *most) || allows_any_loss;
}

Requirement::Condition parse_condition(std::string_view text, const FigureTable& known) {
    constexpr std::string_view kSigns = "<>=!";
    const auto start = std::min(text.find_first_of(kSigns), text.size());
    const auto stop = std::min(text.find_first_not_of(kSigns, start), text.size());
    Requirement::Condition condition;
    condition.text = text;
    condition.comparison = text.substr(start, stop - start);
    check_comparison(condition.comparison);
    condition.limit = parse_limit(trim(text.substr(stop)));
    condition.figure = figure_named(text.substr(0, start), known);
    if (is_percentage(condition)) {
        throw InputError(fmt::format("{} runs from 0 to 1; write {:g}% as {:g}", condition.figure,
                                     condition.limit, condition.limit / 100));
    }
    return condition;
}

/// Zero where it is unknown.
double witnessed(const Requirement::Evidence& evidence, const char* figure, std::size_t run) {
    const auto place = evidence.find(figure);
    return place != evidence.end() && run < place->second.runs.size() ? place->second.runs[run].value_or(0)
                                                                      : 0;
}

/// Whether the run had none of the messages that the loss is a share of.
bool is_idle(const Requirement::Evidence& evidence, const std::string& loss, std::size_t run) {
    return witnessed(evidence, loss == kOwnLossFigure ? "tx.requested" : "rx.offered", run) == 0;
}

bool is_waived(const Requirement::Condition& condition, const Requirement::Evidence& evidence,
               std::size_t runs) {
    for (std::size_t run = 0; run < runs; ++run) {
        if (!is_idle(evidence, condition.figure, run)) {
            return false;
        }
    }
    return condition.is_waived_when_idle;
}

/// What the condition must hold for, from the mean to the least favourable bound.
std::vector<std::pair<MissCause, double>> values_to_judge(const Requirement::Condition& condition,
                                                          const Requirement::Estimate& estimate,
                                                          double mean) {
    const double end = (condition.is_ceiling() ? estimate.high : estimate.low).value_or(mean);
    std::vector<std::pair<MissCause, double>> values{{MissCause::Mean, mean}, {MissCause::Interval, end}};
    // No count can prove a limit of 0.
    if (estimate.counted_high && condition.is_ceiling() && condition.limit > 0) {
        values.emplace_back(MissCause::Count, std::max(end, *estimate.counted_high));
    }
    return values;
}

/// Loss leaves out the messages in flight, so a short run can end before a full queue shows in it.
std::optional<Requirement::Miss> hidden_loss(const Requirement::Condition& ceiling, std::size_t index,
                                             const Requirement::Evidence& evidence) {
    for (std::size_t run = 0; run < evidence.at(ceiling.figure).runs.size(); ++run) {
        const auto figure = [&](const char* name) { return witnessed(evidence, name, run); };
        if (figure("findings.stalled") != 0) {
            return Requirement::Miss{MissCause::Stall, index, 0, run};
        }
        const double waiting = ratio(figure("rx.in_flight"), figure("rx.offered")).value_or(0);
        if (figure("findings.overloaded") != 0 &&
            !ceiling.holds_for(figure(ceiling.figure.c_str()) + waiting)) {
            return Requirement::Miss{MissCause::Backlog, index, waiting, run};
        }
    }
    return std::nullopt;
}

std::string cause_in_words(const Requirement::Miss& miss, const std::string& figure,
                           const FigureTable& figures) {
    switch (miss.cause) {
        case MissCause::NoValue:
            return fmt::format("{} is {}", figure, figures.count(figure) > 0 ? "null" : "not in the summary");
        case MissCause::Stall:
            return "the OBU stalls";
        case MissCause::Backlog:
            return fmt::format("the OBU is overloaded, and {:.1f}% of the messages still wait at the end",
                               100 * miss.value);
        default:
            return fmt::format("{} is {:.8g}", figure, miss.value);
    }
}

}  // namespace

bool Requirement::Condition::holds_for(double value) const {
    const char sign = value < limit ? '<' : value > limit ? '>' : '=';
    return comparison.find(sign) != std::string::npos;
}

Requirement::Requirement(const std::vector<std::string>& texts, const FigureTable& known,
                         bool ranks_designs) {
    for (const std::string& text : texts) {
        try {
            conditions_.push_back(parse_condition(trim(text), known));
        } catch (const InputError& error) {
            throw InputError(fmt::format("requirement {}: {}", shown(trim(text)), error.what()));
        }
    }
    add_loss_bounds(ranks_designs);
}

Requirement::Requirement(std::vector<Condition> conditions) : conditions_(std::move(conditions)) {
    for (const Condition& condition : conditions_) {
        check_comparison(condition.comparison);
    }
}

void Requirement::add_loss_bounds(bool ranks_designs) {
    const bool limits_latency = std::any_of(conditions_.begin(), conditions_.end(), [](const Condition& one) {
        return one.is_ceiling() && is_latency_figure(one.figure);
    });
    if (ceiling_on_received_loss() == nullptr && (limits_latency || ranks_designs)) {
        // A latency has samples only if there were messages. Without one, no traffic would prove any design.
        conditions_.push_back({kDesignLossFigure, "<", kDefaultLossLimit, limits_latency});
    }
    if (const Condition* received = ceiling_on_received_loss(); received && !ceiling_on({kOwnLossFigure})) {
        Condition own{kOwnLossFigure, received->comparison, received->limit, true};
        // An exact share of the received messages asks for no exact share of the own.
        own.comparison = own.comparison == "==" ? "<=" : own.comparison;
        conditions_.push_back(std::move(own));
    }
}

const Requirement::Condition* Requirement::ceiling_on_received_loss() const {
    return ceiling_on({kLossFigure, kDesignLossFigure});
}

const Requirement::Condition* Requirement::ceiling_on(std::initializer_list<std::string_view> figures) const {
    const Condition* tightest = nullptr;
    for (const Condition& one : conditions_) {
        if (std::count(figures.begin(), figures.end(), one.figure) > 0 && one.is_ceiling() &&
            (tightest == nullptr || one.limit < tightest->limit)) {
            tightest = &one;
        }
    }
    return tightest;
}

Requirement::Judgement Requirement::judge(const Evidence& evidence) const {
    std::vector<Miss> misses;
    Figure headroom;
    for (std::size_t index = 0; index < conditions_.size(); ++index) {
        const Condition& condition = conditions_[index];
        const Estimate& estimate = evidence.at(condition.figure);
        if (is_waived(condition, evidence, estimate.runs.size())) {
            continue;
        }
        if (!estimate.mean || std::count(estimate.runs.begin(), estimate.runs.end(), std::nullopt) > 0) {
            misses.push_back({MissCause::NoValue, index});
            continue;
        }
        const auto values = values_to_judge(condition, estimate, *estimate.mean);
        const auto broken = std::find_if(values.begin(), values.end(), [&](const auto& value) {
            return !condition.holds_for(value.second);
        });
        if (broken != values.end()) {
            misses.push_back({broken->first, index, broken->second});
        } else if (condition.limit != 0 && condition.comparison != "==") {
            const double room = std::abs(1 - values.back().second / condition.limit);
            headroom = std::min(room, headroom.value_or(room));
        }
    }
    if (const Condition* ceiling = ceiling_on_received_loss(); ceiling && misses.empty()) {
        const auto index = static_cast<std::size_t>(ceiling - conditions_.data());
        if (const auto miss = hidden_loss(*ceiling, index, evidence)) {
            misses.push_back(*miss);
        }
    }
    return {misses, misses.empty() ? headroom : std::nullopt};
}

std::vector<std::string> Requirement::failures(const FigureTable& figures) const {
    Evidence evidence;
    for (const Condition& condition : conditions_) {
        evidence[condition.figure] = {{std::nullopt}};
    }
    for (const auto& [name, value] : figures) {
        evidence[name] = {{value}, value};
    }
    std::vector<std::string> lines;
    for (const Miss& miss : judge(evidence).misses) {
        const Condition& condition = conditions_[miss.condition];
        const std::string cause = cause_in_words(miss, condition.figure, figures);
        lines.push_back(
            condition.text.empty()
                ? fmt::format(
                      "requirement \"{0}{1}{2}\" does not hold: {3}. It was added because your "
                      "conditions cover only some of the messages; a limit of yours on {0} replaces it",
                      condition.figure, condition.comparison, condition.limit, cause)
                : fmt::format("requirement \"{}\" does not hold: {}", condition.text, cause));
    }
    return lines;
}

}  // namespace obu
