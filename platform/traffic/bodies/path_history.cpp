#include "platform/traffic/bodies/path_history.h"

#include <algorithm>
#include <cmath>

namespace obu {
namespace {

constexpr double kRadiansInDegree = M_PI / 180;
constexpr double kMetresPerLatitudeUnit = 6371000 * kRadiansInDegree / 1e7;
constexpr std::int64_t kHalfTurnUnits = 1'800'000'000;
/// No vehicle drives this far between two beacons.
constexpr double kJumpM = 200;
/// For the times at which a standing vehicle passed its first points.
constexpr double kWalkingMps = 1;

std::int64_t wrapped_longitude(std::int64_t units) {
    return units > kHalfTurnUnits     ? units - 2 * kHalfTurnUnits
           : units <= -kHalfTurnUnits ? units + 2 * kHalfTurnUnits
                                      : units;
}

GeoPosition moved_by(const GeoPosition& from, double north_units, double east_units) {
    const auto latitude = std::clamp<std::int64_t>(from.latitude + std::llround(north_units),
                                                   -kHalfTurnUnits / 2, kHalfTurnUnits / 2);
    return {static_cast<std::int32_t>(latitude),
            static_cast<std::int32_t>(wrapped_longitude(from.longitude + std::llround(east_units)))};
}

}  // namespace

std::int64_t longitude_offset(const GeoPosition& from, const GeoPosition& to) {
    return wrapped_longitude(std::int64_t{to.longitude} - from.longitude);
}

double PathHistory::metres_between(const GeoPosition& a, const GeoPosition& b) const {
    const double north = static_cast<double>(b.latitude) - a.latitude;
    const double east = static_cast<double>(longitude_offset(a, b)) * narrowing_;
    return std::sqrt(north * north + east * east) * kMetresPerLatitudeUnit;
}

void PathHistory::start(const SenderState& state, const PathRules& rules) {
    constexpr double kAtThePoles = 1e-3;
    narrowing_ = std::max(std::cos(state.position.latitude / 1e7 * kRadiansInDegree), kAtThePoles);
    heading_deg_ = state.heading_deg;
    const double heading = state.heading_deg * kRadiansInDegree;
    const auto count = static_cast<std::size_t>(std::ceil(rules.length_m / rules.chord_m)) + 1;
    points_.clear();
    while (points_.size() < count) {
        const double behind_m = (static_cast<double>(points_.size()) + 0.5) * rules.chord_m;
        const double units = behind_m / kMetresPerLatitudeUnit;
        const auto ago = static_cast<Time64>(1e6 * behind_m / std::max(state.speed_mps, kWalkingMps));
        points_.push_back(
            {moved_by(state.position, -units * std::cos(heading), -units * std::sin(heading) / narrowing_),
             state.time - std::min(ago, state.time)});
    }
}

void PathHistory::add(const PathPoint& point, double heading_deg, const PathRules& rules) {
    points_.insert(points_.begin(), point);
    heading_deg_ = heading_deg;
    std::size_t kept = 1;
    for (double span_m = 0; span_m < rules.length_m && kept < std::min(points_.size(), rules.most_points);
         ++kept) {
        span_m += metres_between(points_[kept - 1].position, points_[kept].position);
    }
    points_.resize(kept);
}

const PathPoints& PathHistory::follow(const SenderState& state, const PathRules& rules) {
    if (points_.empty() || metres_between(previous_.position, state.position) > kJumpM) {
        start(state, rules);
    } else if (state.heading_deg != heading_deg_) {
        // An arc that turns by this angle strays from its chord by half of that times tan(angle / 4).
        const double turn =
            std::abs(std::remainder(state.heading_deg - heading_deg_, 360)) * kRadiansInDegree;
        const double chord_m = metres_between(points_.front().position, state.position);
        if (chord_m / 2 * std::tan(turn / 4) > rules.error_m && previous_.time > points_.front().time) {
            add(previous_, state.heading_deg, rules);
        }
    }
    // The vehicle's own fixes come oftener than its beacons, so a point may lie between two of these.
    for (;;) {
        const PathPoint last = points_.front();
        const double share = rules.chord_m / metres_between(last.position, state.position);
        if (share >= 1) {
            break;
        }
        const double north = static_cast<double>(state.position.latitude) - last.position.latitude;
        const auto east = static_cast<double>(longitude_offset(last.position, state.position));
        add({moved_by(last.position, share * north, share * east),
             last.time + static_cast<Time64>(share * static_cast<double>(state.time - last.time))},
            state.heading_deg, rules);
    }
    previous_ = {state.position, state.time};
    return points_;
}

}  // namespace obu
