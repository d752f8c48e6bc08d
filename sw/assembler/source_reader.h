#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "obusim/embedded_file.h"
#include "sw/assembler/diagnostics.h"
#include "sw/assembler/statement.h"

namespace obu::psm {

struct Line {
    Place place;
    Statement statement;
    /// The last label that is not local; labels that start with a dot belong to it.
    std::string_view scope;
};

struct Source {
    /// Those with a label or a mnemonic, with every INCLUDE replaced by what it names.
    std::vector<Line> lines;
    /// False if an INCLUDE failed.
    bool complete = true;
};

/// `path` is empty for text that lies in no folder. Adds each file read to `files`, into which the result
/// points.
Source read_source(std::string_view name, const std::filesystem::path& path, std::string_view text,
                   const std::vector<EmbeddedFile>& built_in, std::vector<SourceFile>& files,
                   Diagnostics& diagnostics);

}  // namespace obu::psm
