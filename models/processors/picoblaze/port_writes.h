#pragma once

#include <cstdint>
#include <optional>

#include "obusim/program.h"

namespace obu {

/// The first instruction that, by the look of the program, can write `value` to `port`. A value that is
/// computed can be any; a port that is computed is taken to be another.
std::optional<std::uint16_t> find_write(const Program& program, std::uint8_t port, std::uint8_t value);

}  // namespace obu
