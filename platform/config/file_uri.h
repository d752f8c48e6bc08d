#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace obu {

// TOML and JSON hold only UTF-8, and a path may hold any bytes. Such a path is written as a file URI.

/// The absolute path itself if it is UTF-8, or else a URI such as "file:///data/Stra%DFe/trace.xml".
std::string spelled_path(const std::string& path);
/// Nothing unless the text begins with "file:///".
std::optional<std::string> path_of_uri(std::string_view text);

}  // namespace obu
