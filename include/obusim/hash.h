#pragma once

#include <cstddef>

#include "obusim/bytes.h"
#include "obusim/time.h"

namespace obu {

using Digest = Blob;

/// A hash function, and the time that a hardware core takes for it: a fixed number of cycles a block.
struct HashFunction {
    /// As OpenSSL names it.
    const char* name;
    std::size_t digest_bytes;
    std::size_t block_bytes;
    /// The least that padding adds to a message.
    std::size_t padding_bytes;
    Cycles block_cycles;
    /// Those of `block_cycles` that are rounds, which an unrolled core does several at a time.
    Cycles rounds = 0;

    constexpr std::size_t blocks(std::size_t bytes) const {
        return (bytes + padding_bytes + block_bytes - 1) / block_bytes;
    }
    constexpr Cycles cycles(std::size_t bytes, unsigned rounds_per_cycle = 1) const {
        return (block_cycles - rounds + (rounds + rounds_per_cycle - 1) / rounds_per_cycle) * blocks(bytes);
    }

    /// The hash of `first` followed by `second`. Safe on any thread.
    Digest operator()(ByteSpan first, ByteSpan second = {}) const;
};

// Glas et al., section 5.4, give 68 cycles for SHA-256's 64 rounds. SHA-384's 80 are assumed to take four
// more too.
inline constexpr HashFunction kSha224{"SHA2-224", 28, 64, 9, 68, 64};
inline constexpr HashFunction kSha256{"SHA2-256", 32, 64, 9, 68, 64};
inline constexpr HashFunction kSha384{"SHA2-384", 48, 128, 17, 84, 80};

}  // namespace obu
