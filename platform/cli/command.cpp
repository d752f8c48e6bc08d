#include "platform/cli/command.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {

std::optional<std::string> Arguments::value(const std::string& name) const {
    return has(name) ? std::optional(values(name).back()) : std::nullopt;
}

std::optional<double> Arguments::number(const std::string& name) const {
    if (!has(name)) {
        return std::nullopt;
    }
    const auto text = trim(values(name).back());
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number) || number < 0) {
        throw InputError(fmt::format("{} must be a number of 0 or more, not \"{}\"", name, text));
    }
    return number;
}

std::optional<std::uint64_t> Arguments::whole_number(const std::string& name) const {
    const auto given = number(name);
    if (!given) {
        return std::nullopt;
    }
    if (*given != std::floor(*given) || *given >= 0x1p53) {
        throw InputError(fmt::format("{} must be a whole number below 2^53, not {}", name, *value(name)));
    }
    return static_cast<std::uint64_t>(*given);
}

void print_warning(std::string_view text) {
    fmt::print(stderr, "warning: {}\n", text);
}

}  // namespace obu
