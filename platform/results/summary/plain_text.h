#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "platform/results/statistics/figure.h"

// Figures and sentences, as the terminal shows them.

namespace obu::plain_text {

using Parts = std::vector<std::string>;

/// Three significant digits or all of the whole part, with thousands set apart.
std::string number(double value);
std::string count(std::uint64_t value);
/// Never rounds a little to none, or nearly all to all.
std::string percent(Figure share, int decimals = 1);
std::string milliseconds(Figure value);
/// A name from a user's file must not steer the terminal.
std::string printable(std::string text);
std::string join(const Parts& parts, const char* before_last = ", ");

// Both are wrapped, and give nothing for nothing.
std::string row(std::string_view label, Parts parts);
std::string paragraph(const std::string& text);

}  // namespace obu::plain_text
