#include "platform/traffic/options.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {
namespace {

const PartKey& part_key(const TrafficParams& params, const std::string& name) {
    const PartKey* key = find_part_key(params, name);
    if (key == nullptr) {
        throw InputError(fmt::format("{} is no key of the {} input, the {} medium or a station", shown(name),
                                     params.input.name, params.medium.name));
    }
    return *key;
}

/// Empty if the key takes the value.
std::string objection_to_option(const PartKey& key, KeyValue value) {
    const KeySpec& spec = key.spec;
    const auto* whole = std::get_if<std::int64_t>(&value);
    const bool is_numeric = whole != nullptr || std::holds_alternative<double>(value);
    const double number = whole != nullptr ? static_cast<double>(*whole)
                          : is_numeric     ? std::get<double>(value)
                                           : 0;
    if (spec.type == KeySpec::Type::Number && is_numeric) {
        value = number;
    }
    if (value.index() != spec.default_value.index()) {
        return spec.name + " is given a value of the wrong type";
    }
    if (is_numeric && spec.choices.empty() && !(number >= spec.min && number <= spec.max)) {
        return fmt::format("{} is {}, but must be from {} to {}", spec.name, number, spec.min, spec.max);
    }
    if (spec.type == KeySpec::Type::Choice &&
        std::count(spec.choices.begin(), spec.choices.end(), std::get<std::string>(value)) == 0) {
        return fmt::format("{} has no choice {}", spec.name, shown(std::get<std::string>(value)));
    }
    return key.objection ? key.objection(value) : "";
}

}  // namespace

const PartKey* find_part_key(const TrafficParams& params, const std::string& name) {
    std::vector<const std::vector<PartKey>*> lists{&params.input.keys, &params.medium.keys};
    for (const StationType& station : params.stations) {
        lists.push_back(&station.keys);
    }
    for (const auto* keys : lists) {
        for (const PartKey& key : *keys) {
            if (key.spec.name == name) {
                return &key;
            }
        }
    }
    return nullptr;
}

void check_options(const TrafficParams& params) {
    for (const auto& [name, value] : params.options) {
        if (const std::string cause = objection_to_option(part_key(params, name), value); !cause.empty()) {
            throw InputError(cause);
        }
    }
}

std::string objection_to_life(const std::string& key, double seconds) {
    constexpr double kShortestS = 0.001;
    return seconds > 0 && seconds < kShortestS ? fmt::format("{} must be 0 or at least {} s", key, kShortestS)
                                               : "";
}

bool TrafficParams::generates_revocation_list() const {
    const bool has_share = input.kind != InputKind::Script && options.count(kRevokedShareKey) > 0 &&
                           number(kRevokedShareKey) > 0;
    return input.kind != InputKind::Recording && (revocation_entries > 0 || has_share);
}

const KeyValue& TrafficParams::option(const std::string& key) const {
    const auto given = options.find(key);
    return given != options.end() ? given->second : part_key(*this, key).spec.default_value;
}

double TrafficParams::horizon_m() const {
    return medium.horizon_m ? std::max(range_m, medium.horizon_m(*this)) : range_m;
}

double TrafficParams::number(const std::string& key) const {
    const KeyValue& value = option(key);
    const auto* whole = std::get_if<std::int64_t>(&value);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
}

}  // namespace obu
