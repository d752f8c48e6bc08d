#pragma once

#include <cstddef>

#include "obusim/time.h"

// No paper describes a unit for these rules. The one assumed here has a 32-bit comparator, a 32-bit
// multiplier with an accumulator, and a CORDIC, and each takes one step a cycle. Every function of this
// folder adds the steps that it took to its `cycles`.

namespace obu::trust {

/// To read or compare this many bytes.
constexpr Cycles word_cycles(std::size_t bytes) {
    return (bytes + 3) / 4;
}

inline constexpr Cycles kTimeCycles = word_cycles(sizeof(Time64));
/// A position's two angles, each turned through 32 bits.
inline constexpr Cycles kDirectionCycles = Cycles{2} * 32;
/// A cross product and a dot product.
inline constexpr Cycles kProductCycles = 6 + 3;

}  // namespace obu::trust
