#include "models/lib/trust/regions.h"

#include <gtest/gtest.h>

#include <cmath>

#include "obusim/random.h"

namespace obu::trust {
namespace {

using Shape = Region::Kind;

GeoPosition at(double latitude, double longitude) {
    return {static_cast<std::int32_t>(std::lround(latitude * 1e7)),
            static_cast<std::int32_t>(std::lround(std::remainder(longitude, 360) * 1e7))};
}

/// Along the geodesic on WGS 84, by the direct formula of Vincenty (1975).
GeoPosition travel(const GeoPosition& from, double azimuth, double metres) {
    const double a = 6'378'137;
    const double f = 1 / 298.257223563;
    const double b = a * (1 - f);
    const double u1 = std::atan((1 - f) * std::tan(from.latitude * 1e-7 * M_PI / 180));
    const double sigma1 = std::atan2(std::tan(u1), std::cos(azimuth));
    const double sin_alpha = std::cos(u1) * std::sin(azimuth);
    const double cos2_alpha = 1 - sin_alpha * sin_alpha;
    const double u2 = cos2_alpha * (a * a - b * b) / (b * b);
    const double big_a = 1 + u2 / 16384 * (4096 + u2 * (-768 + u2 * (320 - 175 * u2)));
    const double big_b = u2 / 1024 * (256 + u2 * (-128 + u2 * (74 - 47 * u2)));
    double sigma = metres / (b * big_a);
    double m = 0;
    for (int round = 0; round < 8; ++round) {
        m = std::cos(2 * sigma1 + sigma);
        const double s = std::sin(sigma);
        sigma = metres / (b * big_a) + big_b * s *
                                           (m + big_b / 4 *
                                                    (std::cos(sigma) * (2 * m * m - 1) -
                                                     big_b / 6 * m * (4 * s * s - 3) * (4 * m * m - 3)));
    }
    const double s = std::sin(sigma);
    const double c = std::cos(sigma);
    const double latitude =
        std::atan2(std::sin(u1) * c + std::cos(u1) * s * std::cos(azimuth),
                   (1 - f) * std::hypot(sin_alpha, std::sin(u1) * s - std::cos(u1) * c * std::cos(azimuth)));
    const double lambda =
        std::atan2(s * std::sin(azimuth), std::cos(u1) * c - std::sin(u1) * s * std::cos(azimuth));
    const double big_c = f / 16 * cos2_alpha * (4 + f * (4 - 3 * cos2_alpha));
    const double east =
        lambda - (1 - big_c) * f * sin_alpha * (sigma + big_c * s * (m + big_c * c * (2 * m * m - 1)));
    return at(latitude * 180 / M_PI, from.longitude * 1e-7 + east * 180 / M_PI);
}

Region circle(const GeoPosition& centre, double radius_m) {
    return {Shape::Circle, {centre}, static_cast<std::uint16_t>(radius_m)};
}
Region rectangles(const std::vector<GeoPosition>& corners) {
    return {Shape::Rectangles, corners};
}
Region polygon(const std::vector<GeoPosition>& corners) {
    return {Shape::Polygon, corners};
}

bool holds(const Region& area, const GeoPosition& position) {
    Cycles cycles = 0;
    return area_contains(area, position, cycles);
}
bool covers(const Region& outer, const Region& inner) {
    Cycles cycles = 0;
    return area_covers(outer, inner, cycles);
}
bool is_sound(const Region& region) {
    Cycles cycles = 0;
    return is_well_formed(region, cycles);
}

double between(RandomStream& random, double low, double high) {
    return low + (high - low) * static_cast<double>(random.below(1'000'000)) / 1e6;
}
GeoPosition anywhere(RandomStream& random) {
    return at(between(random, -89.9, 89.9), between(random, -180, 180));
}

TEST(Regions, ACircleEndsWithinThreeCentimetresOfItsGeodesicRadius) {
    RandomStream random(1, "circles");
    for (int i = 0; i < 500; ++i) {
        const Region area = circle(anywhere(random), between(random, 1, 65535));
        const double azimuth = between(random, 0, 2 * M_PI);
        EXPECT_TRUE(holds(area, travel(area.points[0], azimuth, area.radius_m - 0.03)));
        EXPECT_FALSE(holds(area, travel(area.points[0], azimuth, area.radius_m + 0.03)));
    }
}

TEST(Regions, APolygonsSideFollowsTheGeodesic) {
    RandomStream random(1, "sides");
    for (const auto& [side_m, error_m] : {std::pair(100e3, 0.03), {1000e3, 5.0}}) {
        for (int i = 0; i < 300; ++i) {
            const GeoPosition middle = anywhere(random);
            const double along = between(random, 0, 2 * M_PI);
            const double share = between(random, 0.1, 0.9);
            const double across = along + M_PI / 2;
            const Region area =
                polygon({travel(middle, along, share * side_m), travel(middle, across, side_m / 2),
                         travel(middle, along + M_PI, (1 - share) * side_m)});
            ASSERT_TRUE(is_sound(area));
            EXPECT_TRUE(holds(area, travel(middle, across, error_m)));
            EXPECT_FALSE(holds(area, travel(middle, across + M_PI, error_m)));
            EXPECT_TRUE(holds(area, area.points[1]));
            EXPECT_FALSE(holds(area, at(-middle.latitude * 1e-7, middle.longitude * 1e-7 + 180)));
        }
    }
}

TEST(Regions, ARectangleMayCrossTheDateLine) {
    const Region area = rectangles({at(10, 179), at(-10, -179)});
    for (const double longitude : {179.0, 180.0, -180.0, -179.5, -179.0}) {
        EXPECT_TRUE(holds(area, at(10, longitude))) << longitude;
    }
    EXPECT_FALSE(holds(area, at(0, 0)) || holds(area, at(0, -178.9999999)) ||
                 holds(area, at(10.0000001, 180)));
    EXPECT_TRUE(covers(area, circle(at(0, 180), 60'000)));
    EXPECT_FALSE(covers(area, rectangles({at(10, -179), at(-10, 179)})));
}

TEST(Regions, TheStandardsInvalidShapesAreRefused) {
    const std::vector<Region> invalid{rectangles({}),
                                      rectangles({at(1, 1), at(2, 2)}),
                                      rectangles({at(2, 1), at(1, 2), at(1, 1), at(1, 2)}),
                                      rectangles({at(2, 1), at(1, 1)}),
                                      circle({900'000'001, 0}, 5),
                                      polygon({at(0, 0), at(1, 1)}),
                                      polygon({at(0, 0), at(1, 1), at(0, 1), at(1, 0)}),
                                      polygon({at(0, 0), at(1, 0), at(2, 0)}),
                                      polygon({at(0, 0), at(1, 1), at(0, 1), at(0, 0)}),
                                      polygon({at(0, 0), at(0, 4), at(2, 4), at(0, 2), at(2, 0)}),
                                      {Shape::Identified}};
    for (std::size_t i = 0; i < invalid.size(); ++i) {
        EXPECT_FALSE(is_sound(invalid[i])) << i;
    }
    EXPECT_TRUE(is_sound(polygon({at(0, 0), at(0, 1), at(0, 2), at(1, 1)}))) << "a corner may be straight";
}

TEST(Regions, RectanglesCoverTogetherWhatARasterSaysTheyCover) {
    RandomStream random(1, "raster");
    const auto draw = [&](Region& area, std::uint64_t& cells) {
        const std::uint64_t south = random.below(5);
        const std::uint64_t west = random.below(5);
        const std::uint64_t north = south + 1 + random.below(6 - south);
        const std::uint64_t east = west + 1 + random.below(6 - west);
        area.points.push_back(at(40.0 + north, 177.0 + west));
        area.points.push_back(at(40.0 + south, 177.0 + east));
        for (auto row = south; row < north; ++row) {
            cells |= ((1ULL << east) - (1ULL << west)) << (8 * row);
        }
    };
    int covered = 0;
    for (int i = 0; i < 1000; ++i) {
        Region outer = rectangles({});
        Region inner = outer;
        std::uint64_t outer_cells = 0;
        std::uint64_t inner_cells = 0;
        draw(inner, inner_cells);
        for (int count = 0; count < 6; ++count) {
            draw(outer, outer_cells);
        }
        ASSERT_EQ(covers(outer, inner), (inner_cells & ~outer_cells) == 0) << i;
        covered += covers(outer, inner) ? 1 : 0;
    }
    EXPECT_TRUE(covered > 100 && covered < 900) << covered;
}

TEST(Regions, NoAreaFitsOverAGapOrANotchThatItsCornersMiss) {
    const Region ring = rectangles({at(0.3, -0.3), at(0.01, 0.3), at(-0.01, -0.3), at(-0.3, 0.3),
                                    at(0.3, -0.3), at(-0.3, -0.01), at(0.3, 0.01), at(-0.3, 0.3)});
    const Region notched = polygon({at(-0.3, -0.3), at(-0.3, 0.3), at(0.3, 0.3), at(0.3, 0.001), at(0, 0),
                                    at(0.3, -0.001), at(0.3, -0.3)});
    for (const double latitude : {0.0, -0.17}) {
        for (const Region& inner :
             {circle(at(latitude, 0), 9000), rectangles({at(latitude + 0.1, -0.1), at(latitude - 0.1, 0.1)}),
              polygon({at(latitude + 0.1, -0.1), at(latitude + 0.1, 0.1), at(latitude - 0.1, 0)})}) {
            EXPECT_EQ(covers(ring, inner), latitude != 0);
            EXPECT_EQ(covers(notched, inner), latitude != 0);
            EXPECT_TRUE(covers(inner, inner));
        }
    }
}

TEST(Regions, AGeodesicBulgesOutOfTheRectangleOfItsCorners) {
    const Region box = rectangles({at(50, 8), at(49, 9)});
    EXPECT_FALSE(covers(box, polygon({at(50, 8), at(50, 9), at(49, 8.5)})));
    EXPECT_TRUE(covers(box, polygon({at(49, 8), at(49, 9), at(50, 8.5)})));
}

TEST(Regions, ACircleFitsInAnotherUntilItTouches) {
    RandomStream random(1, "nested circles");
    for (int i = 0; i < 300; ++i) {
        const Region outer = circle(anywhere(random), between(random, 100, 65535));
        const double radius_m = std::floor(between(random, 0, outer.radius_m - 1));
        const double azimuth = between(random, 0, 2 * M_PI);
        const double room_m = outer.radius_m - radius_m;
        EXPECT_TRUE(covers(outer, circle(travel(outer.points[0], azimuth, room_m - 0.05), radius_m)));
        EXPECT_FALSE(covers(outer, circle(travel(outer.points[0], azimuth, room_m + 0.05), radius_m)));
    }
}

TEST(Regions, APlaceCoversItsPartsAndNotItsWhole) {
    const std::vector<Region::Place> places{{840}, {840, 6}, {840, 6, 37}, {840, 7}, {124}};
    const std::vector<std::string> expected{"11110", "01100", "00100", "00010", "00001"};
    for (std::size_t outer = 0; outer < places.size(); ++outer) {
        for (std::size_t inner = 0; inner < places.size(); ++inner) {
            Cycles cycles = 0;
            EXPECT_EQ(places_cover({Shape::Identified, {}, 0, {places[outer]}},
                                   {Shape::Identified, {}, 0, {places[inner]}}, cycles),
                      expected[outer][inner] == '1');
        }
    }
}

TEST(Regions, APointCostsWhatTheManualSays) {
    const auto cost = [](const Region& area) {
        Cycles cycles = 0;
        area_contains(area, at(5, 5), cycles);
        return cycles;
    };
    EXPECT_EQ(cost(circle(at(0, 0), 9)), 137U);
    EXPECT_EQ(cost(rectangles({at(1, 0), at(0, 1), at(3, 2), at(2, 3)})), 2U * 4);
    EXPECT_EQ(cost(polygon({at(0, 0), at(0, 1), at(1, 0)})), 64U + 3 * 73);
}

}  // namespace
}  // namespace obu::trust
