#include "platform/traffic/inputs/sumo/fcd_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <istream>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// Beyond any map and any clock, and small enough to compute with.
constexpr double kLargestCoordinate = 1e9;
constexpr double kLatestS = 1e10;
constexpr double kFastestMps = 1e4;

std::optional<double> parse_time(std::string_view text) {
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

/// What the buffer holds already, left in place.
std::string peek(std::streambuf& input) {
    if (input.sgetc() == std::streambuf::traits_type::eof()) {
        return {};
    }
    std::string start(static_cast<std::size_t>(std::clamp<std::streamsize>(input.in_avail(), 1, 512)), 0);
    input.sgetn(start.data(), static_cast<std::streamsize>(start.size()));
    for (std::size_t i = 0; i < start.size(); ++i) {
        input.sungetc();
    }
    return start;
}

}  // namespace

std::optional<FcdStep> FcdReader::next() {
    while (steps_.size() < 2 && !has_ended_) {
        has_ended_ = !read_more();
    }
    if (steps_.empty()) {
        return std::nullopt;
    }
    FcdStep step = std::move(steps_.front());
    steps_.pop_front();
    return step;
}

void FcdReader::set_time(std::string_view text) {
    const auto time_s = parse_time(trim(text));
    if (!time_s || std::abs(*time_s) > kLatestS) {
        fail(fmt::format("the time is {}; expected seconds, or hours:minutes:seconds", shown(text)));
    }
    if (!steps_.empty() && *time_s < steps_.back().time_s) {
        fail(fmt::format("the time goes back from {} s to {} s; sort the trace by time", steps_.back().time_s,
                         *time_s));
    }
    if (steps_.empty() || *time_s > steps_.back().time_s) {
        steps_.push_back({*time_s});
    }
}

void FcdReader::add(const Record& record) {
    if (record.id.empty()) {
        fail("a vehicle has no id");
    }
    if (steps_.empty()) {
        fail("a vehicle comes before the first time step");
    }
    if (!record.x || !record.y) {
        fail(
            fmt::format("vehicle {} has no position; run SUMO without --fcd-output.attributes, or list "
                        "x and y in it",
                        shown(record.id)));
    }
    if (std::max(std::abs(*record.x), std::abs(*record.y)) > kLargestCoordinate ||
        std::abs(record.speed_mps.value_or(0)) > kFastestMps) {
        fail(fmt::format("vehicle {} has an impossible position or speed", shown(record.id)));
    }
    auto& vehicles = steps_.back().vehicles;
    if (vehicles.size() == kMaxVehiclesInStep) {
        fail(fmt::format("more than the limit of {} vehicles in one time step", kMaxVehiclesInStep));
    }
    vehicles.push_back(
        {std::string(record.id), {*record.x, *record.y}, record.speed_mps, record.angle_deg, line()});
}

void FcdReader::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", name_, line(), cause));
}

std::unique_ptr<FcdReader> open_fcd(std::istream& input, const std::string& name) {
    const std::string start = peek(*input.rdbuf());
    const bool is_utf16 = start.rfind("\xFF\xFE", 0) == 0 || start.rfind("\xFE\xFF", 0) == 0;
    if (trim(without_bom(start)).substr(0, 1) == "<" || (is_utf16 && start.find('<') <= 3)) {
        return open_fcd_xml(input, name);
    }
    const bool is_parquet = start.rfind("PAR1", 0) == 0;
    if (is_parquet || (!is_utf16 && start.find('\0') != std::string::npos)) {
        throw InputError(fmt::format(
            "{}: this is {}; give SUMO's --fcd-output as XML or CSV, plain or gzipped (.xml, .xml.gz, .csv)",
            name, is_parquet ? "a Parquet file" : "binary data, not floating-car data"));
    }
    return open_fcd_csv(input, name);
}

}  // namespace obu
