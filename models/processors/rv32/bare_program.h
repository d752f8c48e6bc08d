#pragma once

#include <cstdint>
#include <functional>

#include "models/processors/rv32/image.h"

namespace obu::rv32 {

struct BareSetup {
    std::uint64_t max_instructions = UINT64_MAX;
    /// A byte that is stored here goes to `print`.
    std::uint32_t console_address = 0;
    std::function<void(char)> print;
};

struct BareEnd {
    /// 0 if the limit came first.
    std::uint32_t tohost;
    std::uint64_t instructions;
    std::uint64_t cycles;
    std::uint32_t last_pc;
};

/// Runs a program on the core alone, with memory wherever it is linked, until it stores anything but 0 to its
/// symbol `tohost`. Throws InputError without that symbol, and SimulationError if the program faults or
/// rests.
BareEnd run_bare(const Image& image, const BareSetup& setup);

}  // namespace obu::rv32
