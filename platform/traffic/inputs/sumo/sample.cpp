#include "platform/traffic/inputs/sumo/sample.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"

namespace obu {
namespace {

/// Beyond any map and any clock, and small enough to compute with.
constexpr double kLargestCoordinate = 1e9;
constexpr double kLatestS = 1e10;
constexpr double kFastestMps = 1e4;

/// TraCI's INVALID_DOUBLE_VALUE, also where it was written with few digits.
bool means_no_value(double number) {
    constexpr double kInvalid = -1073741824;
    return std::abs(number / kInvalid - 1) < 0.005;
}

}  // namespace

std::string TraceSample::settle() {
    if (id.empty()) {
        return "a vehicle has no id";
    }
    is_absent = is_absent || means_no_value(place.x) || means_no_value(place.y);
    for (auto* value : {&speed_mps, &angle_deg}) {
        if (is_absent || means_no_value(value->value_or(0))) {
            value->reset();
        }
    }
    if (is_absent) {
        place = {};
    }
    if (std::max(std::abs(place.x), std::abs(place.y)) > kLargestCoordinate ||
        std::abs(speed_mps.value_or(0)) > kFastestMps) {
        return fmt::format("vehicle {} has an impossible position or speed", shown(id));
    }
    return {};
}

std::optional<double> parse_trace_time(std::string_view text) {
    constexpr std::array<double, 4> kUnitsS{1, 60, 3600, 86400};
    double seconds = 0;
    for (const double unit : kUnitsS) {
        const std::size_t colon = text.rfind(':');
        const auto part = parse_decimal(text.substr(colon + 1));
        if (!part) {
            break;
        }
        seconds += *part * unit;
        if (colon == std::string_view::npos) {
            return seconds;
        }
        text = text.substr(0, colon);
    }
    return std::nullopt;
}

std::optional<double> step_time_s(double seconds) {
    return std::abs(seconds) <= kLatestS ? std::optional(std::round(seconds * 1e6) / 1e6) : std::nullopt;
}

}  // namespace obu
