#include "platform/validation/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

namespace obu {
namespace {

using Cells = std::array<std::string, 10>;
constexpr std::size_t kFirstNumber = 3;
constexpr std::size_t kLastNumber = 6;

bool holds_number(std::size_t column) {
    return column >= kFirstNumber && column <= kLastNumber;
}

/// One engine's rows, with their remarks as numbered notes.
struct Section {
    std::string engine;
    std::string paper;
    std::vector<Cells> table{{"variant", "curve", "quantity", "published", "simulated", "error", "tolerance",
                              "role", "result", "source"}};
    std::vector<std::string> notes;

    std::string note_mark(const std::string& text) {
        if (text.empty()) {
            return "";
        }
        const auto place = std::find(notes.begin(), notes.end(), text) - notes.begin();
        if (static_cast<std::size_t>(place) == notes.size()) {
            notes.push_back(text);
        }
        return fmt::format(" ({})", place + 1);
    }
};

std::string role_of(const Comparison& row) {
    return std::string(kRoleNames.at(static_cast<std::size_t>(row.role)));
}

std::string figure_text(double value) {
    return std::abs(value) >= 1e4 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

std::string error_text(const Comparison& row) {
    const double error = row.error_percent();
    return std::abs(error) < 0.005 ? "0.00%" : fmt::format("{:+.2f}%", error);
}

std::vector<Section> sections_of(const std::vector<Comparison>& rows) {
    std::vector<Section> sections;
    for (const Comparison& row : rows) {
        if (sections.empty() || sections.back().engine != row.engine) {
            sections.push_back({row.engine, row.paper});
        }
        Section& section = sections.back();
        const std::string result = row.is_known_deviation() ? "deviation" + section.note_mark(row.deviation)
                                   : row.has_failed()       ? "FAILED"
                                                            : "ok";
        section.table.push_back(
            {row.variant, row.curve,
             row.unit == "cycles" ? row.quantity : fmt::format("{} [{}]", row.quantity, row.unit),
             figure_text(row.published), figure_text(row.simulated), error_text(row),
             fmt::format("{:g}%", row.tolerance_percent), role_of(row), result,
             row.source + section.note_mark(row.note)});
    }
    return sections;
}

/// Empty if no row has this role.
std::string errors_of(const std::vector<Comparison>& rows, Role role, std::string_view heading) {
    std::vector<Comparison> chosen;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(chosen),
                 [role](const Comparison& row) { return row.role == role; });
    if (chosen.empty()) {
        return "";
    }
    const auto size = [](const Comparison& row) { return std::abs(row.error_percent()); };
    std::stable_sort(chosen.begin(), chosen.end(),
                     [&](const auto& a, const auto& b) { return size(a) < size(b); });
    const double median = (size(chosen[(chosen.size() - 1) / 2]) + size(chosen[chosen.size() / 2])) / 2;
    const Comparison& worst = chosen.back();
    return fmt::format(
        "- {}: {}. Median error {:.1f}%, worst {:.1f}% ({} {}); {} off by more than 5%.\n", heading,
        chosen.size(), median, size(worst), worst.engine, worst.quantity,
        std::count_if(chosen.begin(), chosen.end(), [&](const auto& row) { return size(row) > 5; }));
}

std::string tally(const std::vector<Comparison>& rows) {
    const auto count = [&rows](auto predicate) { return std::count_if(rows.begin(), rows.end(), predicate); };
    return errors_of(rows, Role::Prediction, "Published figures predicted") +
           errors_of(rows, Role::Input, "Published figures used to build a model, and so no evidence") +
           errors_of(rows, Role::Theory, "Closed forms") +
           fmt::format("- Repeats, not counted above: {}. Known deviations: {}. Failed: {}.\n",
                       count([](const auto& row) { return row.role == Role::Repeat; }),
                       count([](const auto& row) { return row.is_known_deviation(); }),
                       count([](const auto& row) { return row.has_failed(); }));
}

std::string aligned(const std::vector<Cells>& table) {
    std::array<std::size_t, std::tuple_size_v<Cells>> widths{};
    for (const Cells& cells : table) {
        for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
            widths[i] = std::max(widths[i], cells[i].size());
        }
    }
    std::string text;
    for (const Cells& cells : table) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            text += fmt::format(holds_number(i) ? "  {:>{}}" : "  {:<{}}", cells[i], widths[i]);
        }
        text += '\n';
    }
    return text;
}

}  // namespace

bool Comparison::is_within_tolerance() const {
    constexpr double kRounding = 1e-9;
    return std::abs(error_percent()) <= tolerance_percent + kRounding;
}

std::string comparisons_as_text(const std::vector<Comparison>& rows) {
    std::string text;
    for (const Section& section : sections_of(rows)) {
        text += fmt::format("{}: {}\n{}", section.engine, section.paper, aligned(section.table));
        for (std::size_t i = 0; i < section.notes.size(); ++i) {
            text += fmt::format("  ({}) {}\n", i + 1, section.notes[i]);
        }
        text += '\n';
    }
    return text + tally(rows);
}

std::string comparisons_as_markdown(const std::vector<Comparison>& rows) {
    std::string text = tally(rows);
    for (Section& section : sections_of(rows)) {
        text += fmt::format("\n### {}\n\n{}\n\n", section.engine, section.paper);
        Cells& rule = *section.table.emplace(section.table.begin() + 1);
        for (std::size_t i = 0; i < rule.size(); ++i) {
            rule[i] = holds_number(i) ? "--:" : "---";
        }
        for (const Cells& cells : section.table) {
            for (const std::string& cell : cells) {
                text += "| " + cell + " ";
            }
            text += "|\n";
        }
        for (std::size_t i = 0; i < section.notes.size(); ++i) {
            text += fmt::format("{}{}. {}\n", i == 0 ? "\n" : "", i + 1, section.notes[i]);
        }
    }
    return text;
}

std::string comparisons_as_json(const std::vector<Comparison>& rows) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const Comparison& row : rows) {
        list.push_back({{"engine", row.engine},
                        {"variant", row.variant},
                        {"curve", row.curve},
                        {"quantity", row.quantity},
                        {"published", row.published},
                        {"simulated", row.simulated},
                        {"error_percent", row.error_percent()},
                        {"tolerance_percent", row.tolerance_percent},
                        {"ok", row.is_within_tolerance()},
                        {"unit", row.unit},
                        {"role", role_of(row)},
                        {"known_deviation", row.is_known_deviation() ? Json(row.deviation) : Json()},
                        {"paper", row.paper},
                        {"source", row.source},
                        {"note", row.note}});
    }
    return list.dump(2) + "\n";
}

}  // namespace obu
