#include "models/processors/picoblaze/location.h"

#include <fmt/core.h>

#include <algorithm>

namespace obu {
namespace {

std::string_view without_folder(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

/// The folder only where it takes that to tell two files apart.
std::string_view short_name(const Program& program, const std::string& name) {
    const bool has_namesake =
        std::any_of(program.files.begin(), program.files.end(), [&](const SourceFile& file) {
            return file.name != name && without_folder(file.name) == without_folder(name);
        });
    return has_namesake ? std::string_view(name) : without_folder(name);
}

}  // namespace

std::optional<SourceLine> source_line(const Program& program, std::uint16_t address) {
    if (address >= program.lines.size() || program.lines[address].line == 0) {
        return std::nullopt;
    }
    return program.lines[address];
}

std::string location_of(const Program& program, std::uint16_t address) {
    if (const auto line = source_line(program, address)) {
        return fmt::format("{}:{}", short_name(program, program.files[line->file].name), line->line);
    }
    return fmt::format("{}:address {:03X}", without_folder(program.name), address);
}

}  // namespace obu
