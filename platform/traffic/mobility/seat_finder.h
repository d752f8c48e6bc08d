#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "obusim/input.h"

namespace obu {

/// Rules out, many at a time, the seats whose vehicles are surely far from a place. It works on a rough copy
/// of their motions.
class SeatFinder {
public:
    static constexpr std::size_t kSeatsInGroup = 64;

    /// `world` must outlive it.
    explicit SeatFinder(const World& world) : world_(world) {}

    /// To be called after each update of the world.
    void forget() { is_current_ = false; }
    /// For the calls of near() that follow.
    void look_round(Place centre, double radius_m, SimTime now);
    /// A bit for each seat of the group, from seat kSeatsInGroup * group on. It is set for all within the
    /// radius, and for few others.
    std::uint64_t near(std::size_t group) const;

private:
    /// In metres from `origin_` at `copied_at_`, and in metres a second.
    struct Group {
        std::array<float, kSeatsInGroup> east, north, east_speed, north_speed;
    };

    void copy_world(SimTime now);

    const World& world_;
    std::vector<Group> groups_;
    bool is_current_ = false;
    SimTime copied_at_{};
    Place origin_;

    float seconds_ = 0;
    float east_ = 0;
    float north_ = 0;
    /// What a metre to the east in the copy is worth at the centre's latitude.
    float east_scale_ = 1;
    float squared_radius_ = 0;
};

}  // namespace obu
