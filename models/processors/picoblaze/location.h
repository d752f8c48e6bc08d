#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "obusim/program.h"

namespace obu {

/// Nothing in a bare image, or for a word that no line produced.
std::optional<SourceLine> source_line(const Program& program, std::uint16_t address);

/// "policy.psm:41", or "policy.hex:address 02A" where there is no line.
std::string location_of(const Program& program, std::uint16_t address);

}  // namespace obu
