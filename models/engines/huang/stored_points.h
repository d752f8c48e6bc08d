#pragma once

#include <vector>

#include "models/engines/huang/syscomp.h"

namespace obu::huang {

/// A register's 258 bits.
inline constexpr std::size_t kStoredValueBytes = 33;
inline constexpr std::size_t kStoredPointBytes = 3 * kStoredValueBytes;

// Jacobian points as they leave the accelerator for the cache, and come back.
Bytes stored_form(const std::vector<Jacobian>& points);
std::vector<Jacobian> points_in(ByteSpan stored);

}  // namespace obu::huang
