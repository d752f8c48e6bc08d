#include "platform/traffic/bodies/path_history.h"

#include <gtest/gtest.h>

#include <cmath>

#include "obusim/input.h"
#include "obusim/random.h"
#include "platform/traffic/bodies/bodies.h"

namespace obu::test {
namespace {

constexpr Time64 kSetOff = Time64{1} << 49;

SenderState at_place(Place place, double heading_deg, double time_s) {
    return {1, Plane::in_metres().position(place), 20, heading_deg,
            kSetOff + static_cast<Time64>(time_s * 1e6)};
}

double span_m(const PathPoints& path) {
    double total = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        total += distance_m(path[i - 1].position, path[i].position);
    }
    return total;
}

TEST(PathHistory, OnAStraightRoadACamHasTheSizesOfAProductionCar) {
    PathHistory history;
    for (int step = 0; step < 200; ++step) {
        const SenderState state = at_place({4.0 * step, 0}, 90, 0.2 * step);
        const PathPoints& path = history.follow(state, kEtsiPathRules);
        // As recorded from a Golf 8: ten points, and 46 or 134 bytes.
        ASSERT_EQ(path.size(), 10U);
        ASSERT_EQ(encode_cam(state, {}).size(), 46U);
        ASSERT_EQ(encode_cam(state, path).size(), 134U);
    }
}

TEST(PathHistory, ChordsStayNearABendAndSpanTheLeastLength) {
    RandomStream random(1, "bends");
    for (int round = 0; round < 40; ++round) {
        const PathRules& rules = round % 2 == 0 ? kEtsiPathRules : kSaePathRules;
        const double radius_m = random.uniform(40, 2000);
        PathHistory history;
        PathPoints path;
        for (int metres = 0; metres < 700; ++metres) {
            const double angle = metres / radius_m;
            path = history.follow(at_place({radius_m * (1 - std::cos(angle)), radius_m * std::sin(angle)},
                                           std::fmod(angle * 180 / M_PI, 360), metres / 20.0),
                                  rules);
        }
        ASSERT_LE(path.size(), rules.most_points);
        ASSERT_TRUE(span_m(path) > rules.length_m - 0.1 || path.size() == rules.most_points) << radius_m;
        for (std::size_t i = 1; i < path.size(); ++i) {
            const double half_m = distance_m(path[i - 1].position, path[i].position) / 2;
            const double sagitta_m = radius_m - std::sqrt(radius_m * radius_m - half_m * half_m);
            ASSERT_LE(2 * half_m, rules.chord_m + 0.1);
            ASSERT_LE(sagitta_m, rules.error_m * 1.2) << radius_m;
            ASSERT_LT(path[i].time, path[i - 1].time);
        }
    }
}

TEST(PathHistory, StartsAfreshAfterAJumpAndCrossesTheDateLine) {
    PathHistory history;
    history.follow(at_place({}, 0, 0), kEtsiPathRules);
    const SenderState state{1, {600'000'000, -1'799'999'000}, 20, 90, kSetOff + 1'000'000};
    const PathPoints& path = history.follow(state, kEtsiPathRules);
    EXPECT_NEAR(distance_m(state.position, path.front().position), 11.25, 0.1);
    EXPECT_GT(path.back().position.longitude, 0);
    EXPECT_NEAR(span_m(path), 202.5, 0.5);
}

}  // namespace
}  // namespace obu::test
