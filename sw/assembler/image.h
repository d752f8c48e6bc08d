#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/program.h"

namespace obu {

/// Reads a .hex or .mem image from any KCPSM6 assembler, without the padding at its end. Throws InputError.
Program parse_image(std::string_view name, std::string_view text, unsigned program_words);

/// Five hex digits a line.
std::string hex_image(const std::vector<std::uint32_t>& words);
/// The same after the line @00000000.
std::string mem_image(const std::vector<std::uint32_t>& words);

}  // namespace obu
