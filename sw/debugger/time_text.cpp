#include "sw/debugger/time_text.h"

#include <array>
#include <utility>

#include "models/lib/files/table_reader.h"

namespace obu {

std::optional<SimTime> parse_time(std::string_view word) {
    constexpr std::array<std::pair<std::string_view, double>, 4> kUnits{
        {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}}};
    for (const auto& [unit, seconds] : kUnits) {
        if (word.size() > unit.size() && word.substr(word.size() - unit.size()) == unit) {
            const auto count = parse_decimal(word.substr(0, word.size() - unit.size()));
            if (count && *count >= 0 && *count * seconds < to_seconds(SimTime::max()) / 2) {
                return from_seconds(*count * seconds);
            }
        }
    }
    return std::nullopt;
}

}  // namespace obu
