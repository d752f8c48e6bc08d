#pragma once

#include <cstdint>

// How the precomputed points of a key travel between the cache and an engine.

namespace obu {

enum class PointTableState : std::uint8_t { NotCached, Wanted, Ready };

namespace cache_window {
/// Write: a Search, which chooses the entry for kPoints.
inline constexpr std::uint64_t kSelectPoints = 0x20;
/// Read: a PointTableState and the entry's table. Write: a table, which is lost if the entry has gone.
inline constexpr std::uint64_t kPoints = 0x21;
}  // namespace cache_window

namespace engine_window {
/// Plus a lane. Write, before a verification: Wanted alone, or Ready and the table. Read, after one that
/// passed: the table that was wanted.
inline constexpr std::uint64_t kPoints = 0x8000;
}  // namespace engine_window

}  // namespace obu
