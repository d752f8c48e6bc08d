#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace obu {

inline constexpr std::size_t kMaxWholeFileBytes = std::size_t{64} << 20;

/// The file's bytes. Throws InputError, also past kMaxWholeFileBytes.
std::string read_file(const std::filesystem::path& path);

/// The file appears whole or not at all. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace obu
