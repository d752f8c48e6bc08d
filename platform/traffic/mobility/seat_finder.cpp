#include "platform/traffic/mobility/seat_finder.h"

#include <endian.h>

#include <cmath>
#include <cstring>

namespace obu {
namespace {

/// Keeps the rounding of speed times time far below the slack.
constexpr SimTime kLongestUse = std::chrono::seconds(10);

}  // namespace

void SeatFinder::copy_world(SimTime now) {
    is_current_ = true;
    copied_at_ = now;
    groups_.resize((world_.seats.size() + kSeatsInGroup - 1) / kSeatsInGroup);
    for (std::size_t seat = 0; seat < world_.seats.size(); ++seat) {
        const Motion& motion = world_.seats[seat].motion;
        const Place place = world_.plane.offset_m(origin_, motion.at(now));
        const Place speed = world_.plane.offset_m({}, motion.velocity);
        Group& group = groups_[seat / kSeatsInGroup];
        const std::size_t index = seat % kSeatsInGroup;
        group.east[index] = static_cast<float>(place.x);
        group.north[index] = static_cast<float>(place.y);
        group.east_speed[index] = static_cast<float>(speed.x);
        group.north_speed[index] = static_cast<float>(speed.y);
    }
}

void SeatFinder::look_round(Place centre, double radius_m, SimTime now) {
    if (!is_current_ || now - copied_at_ > kLongestUse) {
        origin_ = centre;
        copy_world(now);
    }
    const Plane& plane = world_.plane;
    const Place offset = plane.offset_m(origin_, centre);
    const Place beside{centre.x + 1, centre.y};
    seconds_ = static_cast<float>(to_seconds(now - copied_at_));
    east_ = static_cast<float>(offset.x);
    north_ = static_cast<float>(offset.y);
    east_scale_ = static_cast<float>(plane.distance_m(centre, beside) / plane.offset_m(centre, beside).x);
    // For the rounding, and for the meridians' drawing together within the radius, up to 85 degrees of
    // latitude.
    const double slack_m = 1 + 1e-6 * (std::abs(offset.x) + std::abs(offset.y) + radius_m * (10 + radius_m));
    squared_radius_ = static_cast<float>((radius_m + slack_m) * (radius_m + slack_m));
}

std::uint64_t SeatFinder::near(std::size_t group) const {
    const Group& seats = groups_[group];
    // The compiler does this loop on several seats at once.
    std::array<std::uint8_t, kSeatsInGroup> is_near{};
    for (std::size_t index = 0; index < kSeatsInGroup; ++index) {
        const float east = (seats.east[index] + seats.east_speed[index] * seconds_ - east_) * east_scale_;
        const float north = seats.north[index] + seats.north_speed[index] * seconds_ - north_;
        is_near[index] = static_cast<std::uint8_t>(east * east + north * north <= squared_radius_);
    }
    std::uint64_t bits = 0;
    for (std::size_t first = 0; first < kSeatsInGroup; first += 8) {
        // The product gathers the low bits of eight bytes in its top byte.
        std::uint64_t eight = 0;
        std::memcpy(&eight, &is_near[first], sizeof eight);
        bits |= (le64toh(eight) * 0x0102040810204080 >> 56) << first;
    }
    return bits;
}

}  // namespace obu
