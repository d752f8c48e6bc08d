#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "models/engines/rtl/description/description.h"
#include "obusim/errors.h"

namespace obu::rtl {

class MissingSource : public InputError {
public:
    using InputError::InputError;
};

/// A design's files. They are found without any tool, so that a machine with none can tell whether a
/// measurement still holds. Paths are absolute, and free of links between folders.
struct Sources {
    std::vector<std::filesystem::path> listed;
    /// The includes, and then the description's own folder.
    std::vector<std::filesystem::path> folders;
    /// Files in those folders that are named after a word of the sources, and so may hold a module.
    std::vector<std::filesystem::path> libraries;
    /// With every file that a string in the sources names.
    std::set<std::filesystem::path> all;
    /// Of the design and the content of all, wherever they lie.
    std::string digest;

    /// The one of `all` that $readmemh means by this name; empty if there is none.
    std::filesystem::path data_file(const std::string& name) const;
};

/// Throws InputError.
Sources find_sources(const Design& design);

/// As Sources spells it.
std::filesystem::path settled(const std::filesystem::path& file);

/// 32 hex digits of a SHA-256.
std::string digest_of(std::string_view text);

}  // namespace obu::rtl
