#include "obusim/input.h"

#include <algorithm>

namespace obu {
namespace {

constexpr double kRadiansPerDegree = M_PI / 180;
/// The sphere on which the OBU reckons distances.
constexpr double kEarthRadiusM = 6371000;
constexpr double kMetresPerDegree = kEarthRadiusM * kRadiansPerDegree;

std::int32_t tenths_of_microdegrees(double degrees) {
    return static_cast<std::int32_t>(std::lround(degrees * 1e7));
}

}  // namespace

double heading_of(Place direction_m) {
    return std::fmod(std::atan2(direction_m.x, direction_m.y) / kRadiansPerDegree + 360, 360);
}

Plane::Plane(Place metres_per_unit, Place origin, double degrees_per_unit)
    : metres_per_unit_(metres_per_unit), origin_(origin), degrees_per_unit_(degrees_per_unit) {}

Plane Plane::in_metres(Place origin) {
    return {{1, 1}, origin, 1 / kMetresPerDegree};
}

Plane Plane::in_degrees(Place near) {
    // The radii of curvature of the WGS 84 ellipsoid.
    constexpr double kEquatorRadiusM = 6378137;
    constexpr double kSquaredEccentricity = 0.00669437999014;
    const double latitude = near.y * kRadiansPerDegree;
    const double w = 1 - kSquaredEccentricity * std::sin(latitude) * std::sin(latitude);
    const double east_m = kEquatorRadiusM / std::sqrt(w);
    const double north_m = east_m * (1 - kSquaredEccentricity) / w;
    Plane plane({east_m * std::cos(latitude) * kRadiansPerDegree, north_m * kRadiansPerDegree}, {}, 1);
    plane.narrowing_ = std::tan(latitude) * kRadiansPerDegree;
    plane.latitude_ = near.y;
    return plane;
}

GeoPosition Plane::position(Place place) const {
    const double latitude = std::clamp((place.y - origin_.y) * degrees_per_unit_, -90.0, 90.0);
    double longitude = (place.x - origin_.x) * degrees_per_unit_;
    if (std::abs(longitude) > 180) {
        longitude = std::remainder(longitude, 360);
    }
    return {tenths_of_microdegrees(latitude), tenths_of_microdegrees(longitude)};
}

}  // namespace obu
