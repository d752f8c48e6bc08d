#include "platform/traffic/inputs/sumo/type_filter.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {

TypeFilter::TypeFilter(std::string_view types, std::string ego) : ego_(std::move(ego)) {
    while (!types.empty()) {
        const std::size_t end = std::min(types.find_first_of(",;"), types.size());
        if (const std::string_view pattern = trim(types.substr(0, end)); !pattern.empty()) {
            patterns_.push_back({std::string(pattern)});
        }
        types.remove_prefix(std::min(end + 1, types.size()));
    }
}

bool TypeFilter::admits(const std::string& type) {
    constexpr std::size_t kTypesShown = 8;
    if (!type.empty() && types_.size() < kTypesShown && std::count(types_.begin(), types_.end(), type) == 0) {
        types_.push_back(type);
    }
    // SUMO puts "@" and the vehicle's id after a type that it has changed for that vehicle.
    const std::string base = type.substr(0, type.find('@'));
    bool is_named = false;
    for (Pattern& pattern : patterns_) {
        if (fnmatch(pattern.text.c_str(), base.c_str(), FNM_CASEFOLD) == 0 || pattern.text == type) {
            is_named = pattern.has_matched = true;
        }
    }
    return is_named;
}

void TypeFilter::apply(TraceStep& step) {
    if (patterns_.empty()) {
        return;
    }
    const auto is_other = [this](const TraceSample& vehicle) {
        return !admits(vehicle.type) && vehicle.id != ego_ && !vehicle.is_absent;
    };
    auto& vehicles = step.vehicles;
    vehicles.erase(std::remove_if(vehicles.begin(), vehicles.end(), is_other), vehicles.end());
}

bool TypeFilter::is_satisfied() const {
    return std::all_of(patterns_.begin(), patterns_.end(),
                       [](const Pattern& pattern) { return pattern.has_matched; });
}

std::vector<std::string> TypeFilter::conclude(const std::string& file) const {
    std::string known;
    for (const std::string& type : types_) {
        known += fmt::format("{}{}", known.empty() ? "its types include " : ", ", shown(type));
    }
    std::vector<std::string> notices;
    for (const Pattern& pattern : patterns_) {
        if (!pattern.has_matched) {
            notices.push_back(
                fmt::format("traffic.vehicle_types has {}, but the trace has no such vehicle; {}",
                            shown(pattern.text), known.empty() ? "it names no types" : known));
        }
    }
    if (!notices.empty() && notices.size() == patterns_.size()) {
        throw InputError(fmt::format("{}: {}", file, notices.front()));
    }
    return notices;
}

}  // namespace obu
