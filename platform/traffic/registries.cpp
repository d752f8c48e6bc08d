#include "platform/traffic/registries.h"

#include <fmt/core.h>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "obusim/traffic.h"

namespace obu {
namespace {

template <typename Type>
Type part_named(const std::vector<Type>& registry, std::string_view name, std::string_view what) {
    std::string names;
    for (const Type& type : registry) {
        if (type.name == name) {
            return type;
        }
        names += (names.empty() ? "" : ", ") + type.name;
    }
    throw InputError(fmt::format("there is no {} {}; use one of: {}", what, shown(name), names));
}

}  // namespace

InputRegistry builtin_inputs() {
    return {neighbours_input(), poisson_input(), capture_input(), sumo_input(), script_input()};
}

MediumRegistry builtin_media() {
    return {ideal_medium(), ieee80211p_medium(), cv2x_medium()};
}

StationRegistry builtin_stations() {
    return {paper_vehicles(), etsi_vehicles(),     sae_vehicles(),       imitating_vehicles(),
            roadside_units(), flooding_attacker(), replaying_attacker(), fragment_flooding_attacker()};
}

InputType input_named(std::string_view name) {
    return part_named(builtin_inputs(), name, "input");
}

MediumType medium_named(std::string_view name) {
    return part_named(builtin_media(), name, "medium");
}

}  // namespace obu
