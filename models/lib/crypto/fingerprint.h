#pragma once

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "obusim/bytes.h"
#include "obusim/random.h"

namespace obu {

/// A quick hash with no security. A change to any one byte changes it.
inline std::uint64_t fingerprint_of(std::initializer_list<ByteSpan> parts) {
    std::uint64_t state = 0;
    for (const ByteSpan part : parts) {
        state = scramble(state + part.size() + 1);
        for (std::size_t offset = 0; offset < part.size(); offset += sizeof state) {
            std::uint64_t word = 0;
            std::memcpy(&word, part.data() + offset, std::min(sizeof word, part.size() - offset));
            state = scramble(state ^ word);
        }
    }
    return state;
}

}  // namespace obu
