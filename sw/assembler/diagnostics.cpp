#include "sw/assembler/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>

#include "obusim/errors.h"

namespace obu::psm {
namespace {

constexpr std::size_t kMaxErrors = 100;
constexpr std::size_t kShownBytes = 160;

/// The line, and under it a mark at `column`. Tabs are kept so that the two align.
std::string excerpt(std::string_view line, std::size_t column) {
    const auto skipped = column > kShownBytes ? std::min(column - kShownBytes / 2, line.size()) : 0;
    const auto shown = printable(line.substr(skipped), kShownBytes);
    auto indent = shown.substr(0, column - 1 - skipped);
    std::replace_if(indent.begin(), indent.end(), [](char c) { return c != '\t'; }, ' ');
    return fmt::format("    {}\n    {}^", shown, indent);
}

}  // namespace

void Diagnostics::add(const Place& place, const LineError& error) {
    const auto& text = files_[place.line.file].lines[place.line.line - 1];
    errors_.emplace(place.order, fmt::format("{}:{}: {}\n{}\n", name(place), error.column, error.what(),
                                             excerpt(text, error.column)));
    if (errors_.size() == kMaxErrors) {
        throw InputError(fmt::format("{}stopped after {} errors", report(), kMaxErrors));
    }
}

void Diagnostics::throw_if_any() const {
    if (!errors_.empty()) {
        throw InputError(
            fmt::format("{}{} error{}", report(), errors_.size(), errors_.size() == 1 ? "" : "s"));
    }
}

std::string Diagnostics::name(const Place& place) const {
    return fmt::format("{}:{}", files_[place.line.file].name, place.line.line);
}

std::string Diagnostics::report() const {
    std::string text;
    for (const auto& error : errors_) {
        text += error.second;
    }
    return text;
}

}  // namespace obu::psm
