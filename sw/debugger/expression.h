#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "models/processors/picoblaze/core.h"
#include "obusim/time.h"

namespace obu {

/// What an expression looks at.
struct MachineView {
    const CoreState& state;
    SimTime time;
    /// Nothing if the port cannot be read.
    std::function<std::optional<std::uint8_t>(std::uint8_t port)> peek;
    /// The byte that a watchpoint saw.
    std::optional<std::uint8_t> accessed;
};

/// Throws InputError if what it names cannot be read.
using Expression = std::function<std::int64_t(const MachineView&)>;

/// C's operators over registers, flags, `scratch[N]`, `port[N]`, peripheral registers, the program's
/// constants and labels, and `time`. Numbers are written as in the assembler. Throws InputError.
Expression parse_expression(std::string_view text, const PicoBlazeParams& processor);

/// The value of an expression that names nothing that changes. Throws InputError.
std::int64_t parse_constant(std::string_view text, const PicoBlazeParams& processor);

}  // namespace obu
