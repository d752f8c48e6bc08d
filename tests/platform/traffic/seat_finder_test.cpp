#include "platform/traffic/mobility/seat_finder.h"

#include <gtest/gtest.h>

#include "obusim/random.h"

namespace obu::test {
namespace {

TEST(SeatFinder, MissesNoVehicleWithinTheRadiusAndTakesNoneFarOutside) {
    RandomStream random(1, "worlds");
    for (const double latitude : {0.0, 52.0, -78.0}) {
        for (const double radius_m : {30.0, 900.0, 50'000.0}) {
            World world;
            const Place middle{11, latitude};
            world.plane = latitude == 0 ? Plane::in_metres() : Plane::in_degrees({10, latitude + 1});
            const Place unit_m = world.plane.offset_m({}, {1, 1});
            const auto in_units = [&](double most_m) {
                return Place{random.uniform(-most_m, most_m) / unit_m.x,
                             random.uniform(-most_m, most_m) / unit_m.y};
            };
            const auto somewhere = [&] {
                const Place offset = in_units(1.5 * radius_m);
                return Place{middle.x + offset.x, middle.y + offset.y};
            };
            SeatFinder finder(world);
            SimTime now{};
            unsigned within = 0;
            for (int round = 0; round < 200; ++round, now += from_seconds(random.exponential(0.5))) {
                if (round % 50 == 0) {
                    world.seats.resize(world.seats.size() + 90);
                    for (World::Vehicle& vehicle : world.seats) {
                        vehicle.motion = {now, somewhere(), in_units(radius_m / 50)};
                    }
                    finder.forget();
                }
                const Place centre = somewhere();
                finder.look_round(centre, radius_m, now);
                for (std::size_t seat = 0; seat < world.seats.size(); ++seat) {
                    const double metres = world.plane.distance_m(centre, world.seats[seat].motion.at(now));
                    const bool is_near = (finder.near(seat / 64) >> seat % 64 & 1) != 0;
                    ASSERT_TRUE(is_near ? metres < 1.1 * radius_m : metres > radius_m) << metres;
                    within += is_near ? 1 : 0;
                }
            }
            EXPECT_GT(within, 5000U);
        }
    }
}

}  // namespace
}  // namespace obu::test
