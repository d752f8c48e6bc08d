#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace obu {

/// The files that the product left in a result folder: the fingerprint of each, by its name in the folder.
using Manifest = std::map<std::string, std::string>;

inline constexpr const char* kManifestName = ".obusim-files";
/// What the sweep folders of release 0.1 have in its place.
inline constexpr const char* kOldSweepManifestName = ".obusim-explore-files";

/// Empty if the folder has none. Names that lead out of the folder are left out. Throws InputError.
Manifest read_manifest(const std::filesystem::path& folder);
std::string manifest_text(const Manifest& manifest);

std::string fingerprint_of(const std::filesystem::path& file);
/// The entries whose files are still as they were written.
Manifest unchanged_files(const std::filesystem::path& folder);

/// Whether the name stays inside the folder: it has no "..", and passes through nothing but real folders.
bool stays_inside(const std::filesystem::path& folder, const std::filesystem::path& name);
/// A regular file, and no link to one.
bool is_plain_file(const std::filesystem::path& path);

}  // namespace obu
