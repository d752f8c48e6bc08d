#include "models/lib/base/text.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace obu {
namespace {

/// A suggestion is only a courtesy, and one refusal may ask for a hundred. So a search gives up after this
/// many steps, each of which compares two letters.
constexpr std::size_t kMaxSearchSteps = 1'000'000;

/// Exact if it is below `bound`, and otherwise at least that. Adds its work to `steps`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t bound, std::size_t& steps) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        std::size_t least = row[0];
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t best =
                std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
            least = std::min(least, best);
        }
        steps += row.size();
        if (least >= bound || steps > kMaxSearchSteps) {
            return bound;
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    const auto first = text.find_first_not_of(kBlanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string_view without_bom(std::string_view text) {
    return text.substr(0, 3) == "\xEF\xBB\xBF" ? text.substr(3) : text;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string shown(std::string_view text) {
    constexpr std::size_t kMaxBytes = 60;
    constexpr std::size_t kMaxContinuationBytes = 3;
    std::string quoted = "\"";
    for (const char c : text) {
        const bool continues_letter = (static_cast<unsigned char>(c) & 0xC0) == 0x80;
        if (quoted.size() > kMaxBytes + (continues_letter ? kMaxContinuationBytes : 0)) {
            quoted += "...";
            break;
        }
        quoted += c == '\t' || c == '\r' || c == '\n' ? ' ' : is_control(c) ? '?' : c;
    }
    return quoted + '"';
}

std::optional<std::string> nearest_name(std::string_view typed, const std::vector<std::string>& candidates) {
    const auto wanted = to_lower(typed);
    std::optional<std::string> nearest;
    std::size_t best = std::max<std::size_t>(2, wanted.size() / 3) + 1;
    std::size_t steps = 0;
    for (const auto& candidate : candidates) {
        if (++steps > kMaxSearchSteps) {
            break;
        }
        if (wanted.size() >= candidate.size() + best || candidate.size() >= wanted.size() + best) {
            continue;
        }
        const auto distance = edit_distance(wanted, to_lower(candidate), best, steps);
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

}  // namespace obu
