#pragma once

#include <cstdint>

namespace obu {

/// WGS 84, in tenths of a microdegree, as on the air.
struct GeoPosition {
    std::int32_t latitude = 0;
    std::int32_t longitude = 0;
};

/// False for the values that stand for "unknown", and for any other that is off the globe.
constexpr bool is_known(const GeoPosition& position) {
    return position.latitude >= -900'000'000 && position.latitude <= 900'000'000 &&
           position.longitude >= -1'800'000'000 && position.longitude <= 1'800'000'000;
}

/// Along a great circle of a sphere of the Earth's mean radius.
double distance_m(const GeoPosition& a, const GeoPosition& b);

}  // namespace obu
