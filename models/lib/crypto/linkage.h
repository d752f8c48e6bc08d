#pragma once

#include <array>
#include <cstdint>

#include "obusim/bytes.h"

// The linkage values of IEEE 1609.2, 5.1.3.4. Each of two authorities has a seed for a vehicle, which moves
// on once a period by SHA-256. A value is the XOR of one AES block under each seed.

namespace obu {

inline constexpr std::size_t kLinkageValueBytes = 9;

/// Some values of one vehicle in one period.
struct LinkageJob {
    std::array<std::uint16_t, 2> authorities{};
    std::array<std::array<std::uint8_t, 16>, 2> seeds{};
    /// How many periods the seeds must first move on.
    std::uint16_t steps = 0;
    /// The j of the first value.
    std::uint32_t first_index = 0;
    std::uint16_t count = 0;
};

/// End to end. Safe on any thread.
Bytes linkage_values(const LinkageJob& job);

/// What moving one seed on by a period hashes.
inline constexpr std::size_t kSeedStepBytes = 32;

}  // namespace obu
