#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "obusim/bytes.h"

// A record is a plain struct that crosses a bus as its bytes, and takes the cycles that its size needs.

namespace obu {

template <typename Record>
ByteSpan bytes_of(const Record& record) {
    static_assert(std::is_trivially_copyable_v<Record>);
    return {reinterpret_cast<const std::uint8_t*>(&record), sizeof record};
}

/// Fields that the bytes do not reach keep their defaults.
template <typename Record>
Record record_from(ByteSpan bytes) {
    static_assert(std::is_trivially_copyable_v<Record>);
    Record record{};
    std::memcpy(static_cast<void*>(&record), bytes.data(), std::min(bytes.size(), sizeof record));
    return record;
}

}  // namespace obu
