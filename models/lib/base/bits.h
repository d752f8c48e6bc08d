#pragma once

#include <cstdint>

namespace obu {

/// The compiler's own is a library call, unless the build may assume a recent processor.
constexpr unsigned count_ones(std::uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
    return static_cast<unsigned>((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
}

}  // namespace obu
