#pragma once

#include <ctime>
#include <filesystem>
#include <string_view>
#include <vector>

#include "obusim/embedded_file.h"
#include "obusim/program.h"

namespace obu {

struct AssemblerOptions {
    /// At most 4096. Code and jump targets beyond it are errors.
    unsigned program_words = 4096;
    /// A FETCH or STORE at a constant address beyond it is an error.
    unsigned scratchpad_bytes = 256;
    /// Where an INCLUDE is looked for if it is beside none of the files that lead to it.
    std::vector<EmbeddedFile> built_in;
    /// What the time and date built-ins show, in UTC. The fixed default keeps a simulation reproducible.
    std::time_t build_time = 0;
};

/// Assembles KCPSM6 source. Throws one InputError that lists every mistake.
Program assemble_file(const std::filesystem::path& path, const AssemblerOptions& options);

/// The same for text that lies in no folder: it can include only `options.built_in`.
Program assemble_text(std::string_view name, std::string_view text, const AssemblerOptions& options);

/// Reads a .hex or .mem image, or assembles any other file.
Program load_program(const std::filesystem::path& path, const AssemblerOptions& options);

/// SOURCE_DATE_EPOCH if it is set, or else the present.
std::time_t source_date();

}  // namespace obu
