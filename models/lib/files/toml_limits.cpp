#include "models/lib/files/toml_limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "obusim/errors.h"

namespace obu {
namespace {

[[noreturn]] void refuse_at(std::string_view text, std::size_t place, const std::string& name,
                            const std::string& cause) {
    const auto line = 1 + std::count(text.begin(), text.begin() + place, '\n');
    throw InputError(fmt::format("{}:{}: {}", name, line, cause));
}

/// The place of the last character of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string triple(3, quote);
    const bool spans_lines = text.substr(start, 3) == triple;
    for (auto at = start + (spans_lines ? 3 : 1); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"') {
            ++at;
        } else if (spans_lines && text.substr(at, 3) == triple) {
            // Up to two quotes more belong to the string.
            return std::min({text.find_first_not_of(quote, at), at + 5, text.size()}) - 1;
        } else if (!spans_lines && (text[at] == quote || text[at] == '\n')) {
            return at;
        }
    }
    return text.size();
}

void check_structure(std::string_view text, const std::string& name) {
    std::size_t brackets = 0;
    std::size_t dots = 0;
    std::size_t names = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const bool opens = c == '[' || c == '{';
        if (c == '"' || c == '\'') {
            at = end_of_string(text, at);
        } else if (c == '#') {
            at = std::min(text.find('\n', at), text.size()) - 1;
        } else if (c == ']' || c == '}') {
            brackets -= brackets > 0 ? 1 : 0;
        }
        brackets += opens ? 1 : 0;
        dots = c == '=' || c == ',' || c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
        names += opens || c == '.' || c == '=' ? 1 : 0;
        if (brackets > kMaxConfigDepth || dots >= kMaxConfigDepth) {
            refuse_at(text, at, name,
                      fmt::format("nested deeper than the limit of {} levels", kMaxConfigDepth));
        }
        if (names > kMaxConfigNames) {
            refuse_at(text, at, name,
                      fmt::format("more than the limit of {} keys and tables", kMaxConfigNames));
        }
    }
}

}  // namespace

void check_toml_limits(std::string_view text, const std::string& name) {
    if (text.size() > kMaxConfigBytes || text.find('\0') != std::string_view::npos) {
        throw InputError(
            fmt::format("{}: not a config, which is TOML in UTF-8 of at most {} MB; a capture or "
                        "trace goes after --set traffic.file=",
                        name, kMaxConfigBytes >> 20));
    }
    for (std::size_t start = 0; start < text.size();) {
        const auto end = std::min(text.find('\n', start), text.size());
        if (end - start > kMaxConfigLineBytes) {
            refuse_at(text, start, name,
                      fmt::format("the line is longer than the limit of {} bytes", kMaxConfigLineBytes));
        }
        start = end + 1;
    }
    check_structure(text, name);
}

}  // namespace obu
