#pragma once

#include <cstddef>
#include <optional>

#include "obusim/bytes.h"

namespace obu {

/// Of the IEEE 1609.2 message with which the bytes start, as only parsing can tell. Nothing if it is
/// malformed.
std::optional<std::size_t> secured_message_length(ByteSpan bytes);

}  // namespace obu
