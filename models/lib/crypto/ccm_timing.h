#pragma once

#include <cstddef>

#include "obusim/time.h"

namespace obu {

/// Choi et al., section III.B.
inline constexpr Cycles kAesBlockCycles = 13;

/// CCM enciphers each 16-byte block, and one more, twice: for the key stream and for the tag. A second core
/// takes one of the two passes.
constexpr Cycles ccm_cycles(std::size_t plaintext_bytes, unsigned cores) {
    const Cycles blocks_a_pass = (plaintext_bytes + 15) / 16 + 1;
    return kAesBlockCycles * blocks_a_pass * (cores > 1 ? 1 : 2);
}

}  // namespace obu
