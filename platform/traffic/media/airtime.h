#pragma once

#include <chrono>
#include <cstddef>

#include "obusim/input.h"

// The timing of IEEE 802.11p on a 10 MHz channel.

namespace obu {

/// The idle time before a best-effort frame: SIFS and six slots.
inline constexpr SimTime kFrameGap = std::chrono::microseconds(32 + 6 * 13);

/// For a frame that holds this secured message and its network header.
std::chrono::microseconds airtime(std::size_t message_bytes, double data_rate_mbps);

/// channel.data_rate_mbps.
PartKey data_rate_key();

}  // namespace obu
