#include "platform/traffic/stations/second_curve.h"

#include <algorithm>

#include "obusim/curve.h"

namespace obu {
namespace {

constexpr const char* kSecondCurveKey = "traffic.second_curve";

}  // namespace

PartKey second_curve_key() {
    std::vector<std::string> choices{"none"};
    choices.insert(choices.end(), kCurveNames.begin(), kCurveNames.end());
    const auto is_used = [](const TrafficParams& params) {
        const auto value_of = [&](const char* key) {
            return params.options.count(key) > 0 ? params.number(key) : 0;
        };
        return value_of("traffic.roadside_units") > 1 || value_of("traffic.second_curve_share") > 0;
    };
    return {choice_key(kSecondCurveKey, choices,
                       "Every second roadside unit signs on it, under an authority of its own."),
            "two roadside units or traffic.second_curve_share above 0", is_used};
}

const Scheme* second_curve(const TrafficParams& params) {
    const auto* name = std::find(kCurveNames.begin(), kCurveNames.end(),
                                 std::get<std::string>(params.option(kSecondCurveKey)));
    return name == kCurveNames.end() ? nullptr : &ecdsa_on(static_cast<CurveId>(name - kCurveNames.begin()));
}

}  // namespace obu
