#include "platform/results/summary/plain_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace obu::plain_text {
namespace {

constexpr std::size_t kWidth = 100;
constexpr std::size_t kLabelWidth = 13;

std::string wrap(std::string line, const Parts& pieces, std::size_t indent) {
    std::string text;
    bool is_first = true;
    for (const std::string& piece : pieces) {
        if (!is_first && line.size() + 1 + piece.size() > kWidth) {
            text += line + "\n";
            line = std::string(indent, ' ') + piece;
        } else {
            line += (is_first ? "" : " ") + piece;
        }
        is_first = false;
    }
    return text + line + "\n";
}

}  // namespace

std::string number(double value) {
    const int magnitude = value > 0 ? static_cast<int>(std::floor(std::log10(value))) : 2;
    const int decimals = value == std::floor(value) ? 0 : std::clamp(2 - magnitude, 0, 9);
    std::string text = fmt::format("{:.{}f}", value, decimals);
    for (auto place = std::min(text.find('.'), text.size()); place > 3; place -= 3) {
        text.insert(place - 3, ",");
    }
    return text;
}

std::string count(std::uint64_t value) {
    return number(static_cast<double>(value));
}

std::string percent(Figure share, int decimals) {
    if (!share) {
        return "-";
    }
    if (*share == 0 || *share == 1) {
        return *share == 0 ? "0%" : "100%";
    }
    const double step = std::pow(10, -decimals);
    const double value = *share * 100;
    if (value < step || (value > 100 - step && value < 100)) {
        return fmt::format("{}{:.{}f}%", value < step ? '<' : '>', value < step ? step : 100 - step,
                           decimals);
    }
    return fmt::format("{:.{}f}%", value, decimals);
}

std::string milliseconds(Figure value) {
    if (!value) {
        return "-";
    }
    return *value < 1000 ? number(*value) + " ms" : number(*value / 1000) + " s";
}

std::string printable(std::string text) {
    std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    return text;
}

std::string join(const Parts& parts, const char* before_last) {
    std::string text;
    for (const std::string& part : parts) {
        text += (text.empty() ? "" : &part == &parts.back() ? before_last : ", ") + part;
    }
    return text;
}

std::string row(std::string_view label, Parts parts) {
    if (parts.empty()) {
        return "";
    }
    std::for_each(parts.begin(), parts.end() - 1, [](std::string& part) { part += ","; });
    return wrap(fmt::format("{:<{}}", label, kLabelWidth), parts, kLabelWidth);
}

std::string paragraph(const std::string& text) {
    Parts words;
    std::istringstream stream(text);
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words.empty() ? "" : "\n" + wrap("", words, 0);
}

}  // namespace obu::plain_text
