#include "platform/results/summary/requirement.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"
#include "obusim/errors.h"

namespace obu {
namespace {

Figure parse_limit(std::string_view text) {
    if (const std::string word = to_lower(text); word == "true" || word == "false") {
        return word == "true" ? 1 : 0;
    }
    return parse_decimal(text);
}

/// As in the specs of obusim-explore.
std::string full_name(const std::string& name) {
    const std::map<std::string, std::string> short_names{{"area", "area.total"},
                                                         {"energy", "energy.per_verified_uj"},
                                                         {"latency", "latency_ms.rx.p99"},
                                                         {"loss", "rx.loss"}};
    const auto place = short_names.find(name);
    return place == short_names.end() ? name : place->second;
}

/// Whether the limit is a percentage, typed for a figure that runs from 0 to 1.
bool is_percentage(const std::string& name, std::string_view comparison, double limit) {
    const auto has = [&name](const char* part) { return name.find(part) != std::string::npos; };
    const bool is_share =
        has("loss") || has("hit_rate") || has("_share") || has("within_deadline") || has("utilisation.");
    return (is_share && limit > 1) || (has("loss") && comparison.front() == '<' && limit == 1);
}

/// Whether the name leads into a list, whose items only the run itself brings.
bool is_in_list(const std::string& name, const FigureTable& known) {
    for (auto dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        if (known.count(name.substr(0, dot) + "[]") > 0) {
            return true;
        }
    }
    return false;
}

std::string advice_on(const std::string& name, const FigureTable& known) {
    std::vector<std::string> names;
    for (const auto& entry : known) {
        if (entry.first.rfind(name + ".", 0) == 0) {
            return fmt::format("name one of its parts, such as \"{}\"", entry.first);
        }
        names.push_back(entry.first);
    }
    const auto nearest = nearest_name(name, names);
    return nearest ? fmt::format("did you mean \"{}\"?", *nearest)
                   : "use a dotted name from summary.json, such as \"latency_ms.rx.p99\"";
}

}  // namespace

Requirement::Requirement(std::string_view text, const FigureTable& known) : text_(trim(text)) {
    const auto refuse = [this](const std::string& cause) {
        return InputError(fmt::format("requirement \"{}\": {}", text_, cause));
    };
    constexpr std::string_view kSigns = "<>=!";
    const auto start = std::min(text.find_first_of(kSigns), text.size());
    const auto stop = std::min(text.find_first_not_of(kSigns, start), text.size());
    name_ = full_name(to_lower(trim(text.substr(0, start))));
    comparison_ = text.substr(start, stop - start);
    if (comparison_ != "<" && comparison_ != "<=" && comparison_ != "==" && comparison_ != ">=" &&
        comparison_ != ">") {
        throw refuse(
            "write a figure, one of < <= == >= > and a number, in quotes for the shell: 'rx.loss<0.01'");
    }
    const Figure limit = parse_limit(trim(text.substr(stop)));
    if (!limit) {
        throw refuse(fmt::format("\"{}\" is not a plain number; write it without a unit, and a share as 0.01",
                                 trim(text.substr(stop))));
    }
    limit_ = *limit;
    const auto spelled = std::find_if(known.begin(), known.end(),
                                      [this](const auto& entry) { return to_lower(entry.first) == name_; });
    if (spelled != known.end()) {
        name_ = spelled->first;
    } else if (!is_in_list(name_, known)) {
        throw refuse(fmt::format("the summary has no figure \"{}\"; {}", name_, advice_on(name_, known)));
    }
    if (is_percentage(name_, comparison_, limit_)) {
        throw refuse(fmt::format("{} runs from 0 to 1; write {:g}% as {:g}", name_, limit_, limit_ / 100));
    }
}

std::optional<std::string> Requirement::failure(const FigureTable& figures) const {
    const auto place = figures.find(name_);
    if (place == figures.end() || !place->second) {
        return fmt::format("requirement \"{}\" does not hold: {} is {}", text_, name_,
                           place == figures.end() ? "not in the summary" : "null");
    }
    const double value = *place->second;
    const char sign = value < limit_ ? '<' : value > limit_ ? '>' : '=';
    if (comparison_.find(sign) != std::string::npos) {
        return std::nullopt;
    }
    return fmt::format("requirement \"{}\" does not hold: {} is {:.8g}", text_, name_, value);
}

}  // namespace obu
