#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace obu {

inline constexpr std::size_t kMaxConfigBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxConfigLineBytes = std::size_t{16} << 10;
/// Of brackets within brackets, and of the parts of one dotted key.
inline constexpr std::size_t kMaxConfigDepth = 16;
/// Each part of a dotted key counts, and each table and list.
inline constexpr std::size_t kMaxConfigNames = 10'000;
/// With the names of its tables.
inline constexpr std::size_t kMaxConfigKeyBytes = 256;

/// Throws InputError for text that toml++ must not be given: it recurses once for each part of a dotted key,
/// and its time grows with the square of their number.
void check_toml_limits(std::string_view text, const std::string& name);

}  // namespace obu
