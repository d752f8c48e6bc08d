#pragma once

#include <chrono>
#include <cstddef>

#include "obusim/input.h"

// The timing of IEEE 802.11p on a 10 MHz channel.

namespace obu {

inline constexpr SimTime kSlot = std::chrono::microseconds(13);
/// The idle time before a best-effort frame: SIFS and six slots.
inline constexpr SimTime kFrameGap = std::chrono::microseconds(32) + 6 * kSlot;
/// What a radio carries beside a secured message: LLC/SNAP and the network header.
inline constexpr std::size_t kHeaderBytes = 8 + 4;

/// For a frame that carries so many bytes between its MAC header and its checksum.
std::chrono::microseconds payload_airtime(std::size_t payload_bytes, double data_rate_mbps);
/// The same as Sepulcre et al. (2021) take it, with no service and tail bits and no padding to whole symbols.
SimTime plain_airtime(std::size_t payload_bytes, double data_rate_mbps);

/// For a frame that holds this secured message and its network header.
std::chrono::microseconds airtime(std::size_t message_bytes, double data_rate_mbps);

/// channel.data_rate_mbps.
PartKey data_rate_key();

}  // namespace obu
