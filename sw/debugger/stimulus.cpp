#include "sw/debugger/stimulus.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "sw/assembler/statement.h"
#include "sw/debugger/numbers.h"

namespace obu {
namespace {

struct Column {
    int radix;
    std::uint64_t least;
    std::uint64_t most;
    std::string_view expected;
};

std::vector<std::uint64_t> parse_column(std::string_view name, std::string_view text, const Column& column) {
    std::vector<std::uint64_t> numbers;
    unsigned line_number = 0;
    for (const std::string_view line : psm::split_lines(name, text)) {
        ++line_number;
        const auto cell = trim(line.substr(0, line.find_first_of(";#")));
        if (cell.empty()) {
            continue;
        }
        const auto number = parse_whole(cell, column.radix);
        if (!number || *number < column.least || *number > column.most) {
            throw InputError(fmt::format("{}:{}: expected {} on each line, not \"{}\"", name, line_number,
                                         column.expected, psm::printable(cell, 40)));
        }
        numbers.push_back(*number);
    }
    return numbers;
}

}  // namespace

std::array<std::uint8_t, 256> parse_port_values(std::string_view name, std::string_view text) {
    const auto numbers = parse_column(name, text, {16, 0, 0xFF, "one hex byte (00 to FF)"});
    std::array<std::uint8_t, 256> values{};
    if (numbers.empty() || numbers.size() > values.size()) {
        throw InputError(fmt::format("{}: {} values, where 1 to 256 are expected", name, numbers.size()));
    }
    std::copy(numbers.begin(), numbers.end(), values.begin());
    return values;
}

std::vector<std::uint64_t> parse_interrupt_counts(std::string_view name, std::string_view text) {
    auto counts = parse_column(name, text, {10, 1, INT64_MAX, "one instruction count (decimal, from 1)"});
    std::sort(counts.begin(), counts.end());
    return counts;
}

}  // namespace obu
