#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace obu {

/// Without blanks, tabs and line ends at either end.
std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
/// ASCII letters only; other bytes stay.
std::string to_lower(std::string_view text);

constexpr bool is_control(char c) {
    return static_cast<unsigned char>(c) < ' ' || c == '\x7F';
}

/// The user's text for a message: in quotes, on one line, and short.
std::string shown(std::string_view text);

/// The candidate that `typed` is most likely a slip for, if any is close. It takes a few milliseconds at
/// most, so of many thousands of candidates it may look at only the first.
std::optional<std::string> nearest_name(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace obu
