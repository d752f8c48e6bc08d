#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/lib/wire/geonetworking.h"

namespace obu {

struct PathPoint {
    GeoPosition position;
    Time64 time = 0;
};

/// Where a vehicle has been, the latest point first.
using PathPoints = std::vector<PathPoint>;

struct PathRules {
    /// The most between two points.
    double chord_m;
    /// The most by which a chord may miss a bend.
    double error_m;
    /// Older points are dropped once the others span this.
    double length_m;
    std::size_t most_points;
};

/// The CAR 2 CAR consortium's profile, as Vanetza has it.
inline constexpr PathRules kEtsiPathRules{22.5, 0.47, 200, 23};
/// SAE J2945/1.
inline constexpr PathRules kSaePathRules{210, 1, 200, 15};

/// The short way round, in tenths of a microdegree.
std::int64_t longitude_offset(const GeoPosition& from, const GeoPosition& to);

/// Keeps the fewest points that describe a vehicle's way: method one of the VSC-A report, appendix B-2.
class PathHistory {
public:
    /// Takes the vehicle's present state. At first, and after a jump, it has come along a straight road.
    const PathPoints& follow(const SenderState& state, const PathRules& rules);

private:
    void start(const SenderState& state, const PathRules& rules);
    void add(const PathPoint& point, double heading_deg, const PathRules& rules);
    double metres_between(const GeoPosition& a, const GeoPosition& b) const;

    PathPoints points_;
    /// At the latest point.
    double heading_deg_ = 0;
    PathPoint previous_;
    /// Of a unit of longitude, against one of latitude.
    double narrowing_ = 1;
};

}  // namespace obu
