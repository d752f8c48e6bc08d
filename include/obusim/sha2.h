#pragma once

#include <array>
#include <cstdint>

#include "obusim/bytes.h"

namespace obu {

enum class HashAlgorithm : std::uint8_t { Sha256, Sha224 };

/// SHA-224 fills the first 28 bytes and leaves the rest zero.
using Digest = std::array<std::uint8_t, 32>;

constexpr std::size_t digest_bytes(HashAlgorithm algorithm) {
    return algorithm == HashAlgorithm::Sha224 ? 28 : 32;
}

/// The 512-bit blocks that a message of this length fills once it is padded.
constexpr std::size_t sha2_blocks(std::size_t bytes) {
    return (bytes + 8) / 64 + 1;
}

/// The hash of `first` followed by `second`. Safe on any thread.
Digest sha2(HashAlgorithm algorithm, ByteSpan first, ByteSpan second = {});

}  // namespace obu
