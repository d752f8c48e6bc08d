#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/engines/huang/instruction.h"

namespace obu::huang {

enum class Issue { Dual, Single };

/// An entry of the vector table.
struct Program {
    std::string name;
    /// "file:line", for messages.
    std::string place;
    std::uint16_t entry = 0;
    std::uint16_t words = 0;
    bool has_branches = false;
};

/// The firmware memory.
struct Firmware {
    std::vector<Word> words;
    std::map<std::string, Program> programs;
};

/// Appends the programs of `text`; each takes over the vector of an earlier one of its name. None of them
/// can run past its own words. Throws InputError.
std::vector<Program> assemble(std::string_view text, const std::string& file, Issue issue,
                              Firmware& firmware);

}  // namespace obu::huang
