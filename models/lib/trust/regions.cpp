#include "models/lib/trust/regions.h"

#include <algorithm>
#include <cmath>

#include "models/lib/trust/costs.h"
#include "models/lib/trust/sphere.h"

namespace obu::trust {
namespace {

constexpr std::int32_t kPoleSteps = 900'000'000;
constexpr std::int64_t kTurnSteps = 3'600'000'000;
constexpr Cycles kRectangleCycles = word_cycles(16);
constexpr Vector kNorth{0, 0, 1};

/// A rectangle whose west side lies east of its east side crosses longitude 180°.
std::int64_t width_of(const GeoPosition& north_west, const GeoPosition& south_east) {
    const std::int64_t width = std::int64_t{south_east.longitude} - north_west.longitude;
    return width < 0 ? width + kTurnSteps : width;
}

bool rectangles_contain(const std::vector<GeoPosition>& corners, const GeoPosition& position,
                        Cycles& cycles) {
    for (std::size_t i = 0; i < corners.size(); i += 2) {
        cycles += kRectangleCycles;
        if (position.latitude <= corners[i].latitude && position.latitude >= corners[i + 1].latitude &&
            width_of(corners[i], position) % kTurnSteps <= width_of(corners[i], corners[i + 1])) {
            return true;
        }
    }
    return false;
}

/// An area from one viewpoint.
class Figure {
public:
    Figure(const Region& area, const Viewpoint& view, Cycles& cycles) : area_(area), cycles_(cycles) {
        for (const GeoPosition& point : area.points) {
            points_.push_back(view.direction(point));
            middle_ = middle_ + points_.back();
        }
        cycles_ += kDirectionCycles * points_.size();
        if (area.kind == Region::Kind::Circle) {
            radius_ = view.angle(area.radius_m);
            sides_.push_back(Arc::circle(points_[0], radius_));
        } else if (area.kind == Region::Kind::Polygon) {
            for (std::size_t i = 0; i < points_.size(); ++i) {
                sides_.push_back(Arc::between(points_[i], points_[(i + 1) % points_.size()]));
            }
        } else {
            for (std::size_t i = 0; i < points_.size(); i += 2) {
                add_rectangle(area.points[i], area.points[i + 1], view);
            }
        }
    }

    const std::vector<Arc>& sides() const { return sides_; }

    bool contains(const Vector& point) const {
        if (area_.kind == Region::Kind::Circle) {
            cycles_ += kProductCycles;
            return angle_between(points_[0], point) <= radius_ + kToleranceRad;
        }
        return area_.kind == Region::Kind::Polygon ? is_in_polygon(point) : is_in_rectangles(point);
    }

    /// Cut wherever it may meet the boundary, each piece of the arc is wholly inside or wholly outside.
    bool contains(const Arc& arc) const {
        std::vector<double> cuts{0, arc.length};
        for (const Arc& side : sides_) {
            cycles_ += kProductCycles + kDirectionCycles;
            arc.add_crossings(side, cuts);
        }
        std::sort(cuts.begin(), cuts.end());
        bool is_inside = contains(arc.at(0));
        for (std::size_t i = 1; is_inside && i < cuts.size(); ++i) {
            cycles_ += kDirectionCycles;
            is_inside = contains(arc.at((cuts[i - 1] + cuts[i]) / 2));
        }
        return is_inside;
    }

    /// Of a polygon: no corner lies on another side, and no two sides cross.
    bool is_simple() const {
        const std::size_t count = sides_.size();
        cycles_ += kProductCycles * count * count;
        for (std::size_t i = 0; i < count; ++i) {
            // This also refuses a side of no length, which has no direction.
            if (!(sides_[i].length > kToleranceRad && dot(points_[i], middle_) > 0)) {
                return false;
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t j = (i + 2) % count; j != i; j = (j + 1) % count) {
                if (sides_[i].distance_to(points_[j]) <= kToleranceRad ||
                    (separates(i, j) && separates(j, i))) {
                    return false;
                }
            }
        }
        return true;
    }

private:
    struct Box {
        double south;
        double north;
        double west;
        double width;
    };

    void add_rectangle(const GeoPosition& north_west, const GeoPosition& south_east, const Viewpoint& view) {
        const Vector top = view.direction(north_west);
        const Vector bottom = view.direction({south_east.latitude, north_west.longitude});
        const double width = 2 * M_PI * static_cast<double>(width_of(north_west, south_east)) / kTurnSteps;
        const double west = longitude_of(view.direction({0, north_west.longitude}));
        const Box& box = boxes_.emplace_back(Box{latitude_of(bottom), latitude_of(top), west, width});
        sides_.push_back(Arc::round(kNorth, top, width));
        sides_.push_back(Arc::round(kNorth, bottom, width));
        for (const double longitude : {west, west + width}) {
            const Vector westwards{std::sin(longitude), -std::cos(longitude), 0};
            const Vector start =
                std::cos(box.south) * cross(kNorth, westwards) + std::sin(box.south) * kNorth;
            sides_.push_back(Arc::round(westwards, start, box.north - box.south));
        }
    }

    bool is_in_rectangles(const Vector& point) const {
        const double latitude = latitude_of(point);
        const double longitude = longitude_of(point);
        // Towards a pole the same distance spans more longitude.
        const double slack = kToleranceRad / std::max(std::cos(latitude), kToleranceRad / M_PI);
        return std::any_of(boxes_.begin(), boxes_.end(), [&](const Box& box) {
            cycles_ += kRectangleCycles;
            return latitude >= box.south - kToleranceRad && latitude <= box.north + kToleranceRad &&
                   turn_between(box.west - slack, longitude) <= box.width + 2 * slack;
        });
    }

    /// Seen from a point inside, or from its antipode, the corners go once round.
    bool is_in_polygon(const Vector& point) const {
        cycles_ += kProductCycles * sides_.size();
        double turn = 0;
        for (std::size_t i = 0; i < sides_.size(); ++i) {
            if (sides_[i].distance_to(point) <= kToleranceRad) {
                return true;
            }
            const Vector from = cross(point, points_[i] - point);
            const Vector to = cross(point, points_[(i + 1) % points_.size()] - point);
            turn += std::atan2(dot(point, cross(from, to)), dot(from, to));
        }
        return std::abs(turn) > M_PI && dot(point, middle_) > 0;
    }

    /// Whether the ends of side j lie clearly on either hand of side i.
    bool separates(std::size_t i, std::size_t j) const {
        const Vector normal = cross(sides_[i].u, sides_[i].v);
        const double first = dot(normal, points_[j]);
        const double second = dot(normal, points_[(j + 1) % points_.size()]);
        return std::min(first, second) < -kToleranceRad && std::max(first, second) > kToleranceRad;
    }

    const Region& area_;
    Cycles& cycles_;
    std::vector<Vector> points_;
    Vector middle_;
    double radius_ = 0;
    std::vector<Arc> sides_;
    std::vector<Box> boxes_;
};

/// Halfway between each two neighbours among these values.
std::vector<std::int32_t> midpoints(std::vector<std::int64_t> values) {
    std::sort(values.begin(), values.end());
    std::vector<std::int32_t> middles;
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i] - values[i - 1] > 1) {
            middles.push_back(static_cast<std::int32_t>((values[i - 1] + values[i]) / 2));
        }
    }
    return middles;
}

/// Rectangles can enclose a gap that no boundary of `inner` touches. Their sides cut the globe into cells,
/// each of which they cover wholly or not at all.
bool encloses_gap(const Figure& inner, const std::vector<GeoPosition>& corners, const Viewpoint& view,
                  Cycles& cycles) {
    std::vector<std::int64_t> latitudes{-kPoleSteps, kPoleSteps};
    std::vector<std::int64_t> longitudes{-kTurnSteps / 2, kTurnSteps / 2};
    for (const GeoPosition& corner : corners) {
        latitudes.push_back(corner.latitude);
        longitudes.push_back(corner.longitude);
    }
    const std::vector<std::int32_t> columns = midpoints(longitudes);
    for (const std::int32_t latitude : midpoints(latitudes)) {
        for (const std::int32_t longitude : columns) {
            if (!rectangles_contain(corners, {latitude, longitude}, cycles)) {
                cycles += kDirectionCycles;
                if (inner.contains(view.direction({latitude, longitude}))) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool are_upright(const std::vector<GeoPosition>& corners) {
    for (std::size_t i = 0; i < corners.size(); i += 2) {
        if (corners[i].latitude <= corners[i + 1].latitude || width_of(corners[i], corners[i + 1]) == 0) {
            return false;
        }
    }
    return !corners.empty();
}

}  // namespace

bool is_well_formed(const Region& region, Cycles& cycles) {
    const auto& points = region.points;
    cycles += word_cycles(8 * points.size());
    if (!std::all_of(points.begin(), points.end(), is_known)) {
        return false;
    }
    switch (region.kind) {
        case Region::Kind::Circle:
            return true;
        case Region::Kind::Rectangles:
            return are_upright(points);
        case Region::Kind::Polygon:
            return points.size() >= 3 && Figure(region, Viewpoint(points[0]), cycles).is_simple();
        case Region::Kind::Identified:
            return !region.places.empty();
        default:
            return false;
    }
}

bool area_contains(const Region& area, const GeoPosition& position, Cycles& cycles) {
    if (area.kind == Region::Kind::Rectangles) {
        return rectangles_contain(area.points, position, cycles);
    }
    const Viewpoint view(position);
    cycles += kDirectionCycles;
    return Figure(area, view, cycles).contains(view.direction(position));
}

bool area_covers(const Region& outer, const Region& inner, Cycles& cycles) {
    const Viewpoint view((outer.kind == Region::Kind::Circle ? outer : inner).points[0]);
    const Figure outside(outer, view, cycles);
    const Figure inside(inner, view, cycles);
    const auto is_covered = [&](const Arc& side) { return outside.contains(side); };
    return std::all_of(inside.sides().begin(), inside.sides().end(), is_covered) &&
           (outer.kind != Region::Kind::Rectangles || !encloses_gap(inside, outer.points, view, cycles));
}

bool places_cover(const Region& outer, const Region& inner, Cycles& cycles) {
    return std::all_of(inner.places.begin(), inner.places.end(), [&](const Region::Place& part) {
        return std::any_of(outer.places.begin(), outer.places.end(), [&](const Region::Place& whole) {
            ++cycles;
            return whole.country == part.country && (!whole.region || whole.region == part.region) &&
                   (!whole.subregion || whole.subregion == part.subregion);
        });
    });
}

}  // namespace obu::trust
