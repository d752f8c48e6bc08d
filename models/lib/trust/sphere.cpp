#include "models/lib/trust/sphere.h"

#include <algorithm>
#include <cmath>

namespace obu::trust {
namespace {

constexpr double kSemiMajorAxisM = 6'378'137;
constexpr double kFlattening = 1 / 298.257223563;
constexpr double kEccentricitySquared = kFlattening * (2 - kFlattening);
constexpr double kRadiansPerStep = M_PI / 180 * 1e-7;

/// From the surface along the vertical to the axis.
double prime_vertical_m(double sin_latitude) {
    return kSemiMajorAxisM / std::sqrt(1 - kEccentricitySquared * sin_latitude * sin_latitude);
}

double norm(const Vector& a) {
    return std::sqrt(dot(a, a));
}

Vector unit(const Vector& a) {
    return 1 / norm(a) * a;
}

}  // namespace

double angle_between(const Vector& a, const Vector& b) {
    return std::atan2(norm(cross(a, b)), dot(a, b));
}

double latitude_of(const Vector& direction) {
    return std::atan2(direction.z, std::hypot(direction.x, direction.y));
}

double longitude_of(const Vector& direction) {
    return std::atan2(direction.y, direction.x);
}

double turn_between(double from, double to) {
    const double turn = std::fmod(to - from, 2 * M_PI);
    return turn < 0 ? turn + 2 * M_PI : turn;
}

Viewpoint::Viewpoint(const GeoPosition& place) {
    const double sine = std::sin(place.latitude * kRadiansPerStep);
    radius_m_ = prime_vertical_m(sine);
    z_m_ = -kEccentricitySquared * radius_m_ * sine;
}

Vector Viewpoint::direction(const GeoPosition& position) const {
    const double latitude = position.latitude * kRadiansPerStep;
    const double longitude = position.longitude * kRadiansPerStep;
    const double sine = std::sin(latitude);
    const double radius = prime_vertical_m(sine);
    const double from_axis = radius * std::cos(latitude);
    return unit({from_axis * std::cos(longitude), from_axis * std::sin(longitude),
                 radius * (1 - kEccentricitySquared) * sine - z_m_});
}

Arc Arc::between(const Vector& from, const Vector& to) {
    // The difference keeps a short side's digits.
    const Vector axis = unit(cross(from, to - from));
    return {{}, from, cross(axis, from), angle_between(from, to)};
}

Arc Arc::round(const Vector& axis, const Vector& from, double length) {
    const Vector centre = dot(axis, from) * axis;
    return {centre, from - centre, cross(axis, from), length};
}

Arc Arc::circle(const Vector& axis, double radius) {
    const Vector east = unit(cross(std::abs(axis.z) < 0.5 ? Vector{0, 0, 1} : Vector{1, 0, 0}, axis));
    const Vector u = std::sin(radius) * east;
    return {std::cos(radius) * axis, u, cross(axis, u), 2 * M_PI};
}

Vector Arc::at(double t) const {
    return centre + std::cos(t) * u + std::sin(t) * v;
}

void Arc::add_crossings(const Arc& other, std::vector<double>& crossings) const {
    const Vector normal = cross(other.u, other.v);
    const double a = dot(normal, u);
    const double b = dot(normal, v);
    const double amplitude = std::hypot(a, b);
    if (amplitude == 0) {
        return;
    }
    // Where it misses the plane, the nearest point stands in: rounding may have hidden a touch.
    const double half = std::acos(std::clamp(dot(normal, other.centre - centre) / amplitude, -1.0, 1.0));
    for (const double offset : {-half, half}) {
        if (const double t = turn_between(0, std::atan2(b, a) + offset); t < length) {
            crossings.push_back(t);
        }
    }
}

double Arc::distance_to(const Vector& point) const {
    const double t = std::atan2(dot(point, v), dot(point, u));
    return t >= 0 && t <= length ? angle_between(point, at(t))
                                 : std::min(angle_between(point, u), angle_between(point, at(length)));
}

}  // namespace obu::trust
