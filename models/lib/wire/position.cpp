#include "obusim/position.h"

#include <algorithm>
#include <cmath>

namespace obu {

double distance_m(const GeoPosition& a, const GeoPosition& b) {
    constexpr double kEarthRadiusM = 6'371'008.8;
    constexpr double kRadiansPerUnit = M_PI / 180 * 1e-7;
    const double latitude_a = a.latitude * kRadiansPerUnit;
    const double latitude_b = b.latitude * kRadiansPerUnit;
    const double north = std::sin((latitude_b - latitude_a) / 2);
    const double east = std::sin((static_cast<double>(b.longitude) - a.longitude) * kRadiansPerUnit / 2);
    const double haversine = north * north + std::cos(latitude_a) * std::cos(latitude_b) * east * east;
    return 2 * kEarthRadiusM * std::asin(std::sqrt(std::clamp(haversine, 0.0, 1.0)));
}

}  // namespace obu
