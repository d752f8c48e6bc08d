#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace obu {

/// Of an instruction.
using CodeAddress = std::uint32_t;

struct SourceFile {
    /// As messages show it.
    std::string name;
    /// Absolute; empty if the file is built in.
    std::string path;
    std::vector<std::string> lines;
};

struct SourceLine {
    /// An index into Program::files.
    std::uint32_t file = 0;
    /// From 1; 0 for a word that no line produced.
    std::uint32_t line = 0;
};

/// A firmware image, and what is known of its source. A bare image has only `name` and `words`.
struct Program {
    std::string name;
    /// From address 0 to the last one used. The PicoBlaze's have 18 bits.
    std::vector<std::uint32_t> words;
    std::vector<SourceFile> files;
    /// One for each word.
    std::vector<SourceLine> lines;
    std::map<std::string, std::uint16_t> labels;
    std::map<std::string, std::uint8_t> constants;
    /// Every name that NAMEREG gave, with its register's number.
    std::map<std::string, std::uint8_t> register_names;
    /// The whole file, in place of all but `name`, for a processor that reads it itself.
    std::string file_bytes;
};

}  // namespace obu
