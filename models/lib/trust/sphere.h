#pragma once

#include <vector>

#include "obusim/position.h"

// Geometry on WGS 84, carried out on the unit sphere.

namespace obu::trust {

/// About 3 mm, and less than a third of the step of a coordinate. Nearer than this is "on the boundary".
inline constexpr double kToleranceRad = 5e-10;

struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;
};

inline Vector operator+(const Vector& a, const Vector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vector operator-(const Vector& a, const Vector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vector operator*(double factor, const Vector& a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}
inline double dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double angle_between(const Vector& a, const Vector& b);
double latitude_of(const Vector& direction);
double longitude_of(const Vector& direction);
/// From `from` eastwards to `to`: 0 up to a full turn.
double turn_between(double from, double to);

/// The ellipsoid as seen from the point where the vertical of one place meets the Earth's axis. From there
/// parallels and meridians stay what they are, and round that place distances are true to the millimetre
/// and geodesics are great circles.
class Viewpoint {
public:
    explicit Viewpoint(const GeoPosition& place);

    Vector direction(const GeoPosition& position) const;
    double angle(double metres) const { return metres / radius_m_; }

private:
    double radius_m_;
    double z_m_;
};

/// A part of a circle on the sphere: centre + cos(t) u + sin(t) v, for t from 0 to `length`.
struct Arc {
    Vector centre;
    Vector u;
    Vector v;
    double length = 0;

    /// The shorter way along the great circle. Its ends must differ.
    static Arc between(const Vector& from, const Vector& to);
    /// Anticlockwise round `axis`, through `length`.
    static Arc round(const Vector& axis, const Vector& from, double length);
    static Arc circle(const Vector& axis, double radius);

    Vector at(double t) const;
    /// Adds each t at which it passes through the plane of the other's circle.
    void add_crossings(const Arc& other, std::vector<double>& crossings) const;
    /// As an angle. For a part of a great circle only.
    double distance_to(const Vector& point) const;
};

}  // namespace obu::trust
