#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "models/processors/picoblaze/core.h"

namespace obu {

/// The surroundings of a processor that runs alone. Instructions are counted from 1; entering an interrupt
/// is not counted.
struct BareBench {
    /// What INPUT reads, by port.
    std::array<std::uint8_t, 256> inputs{};
    /// Ascending. The request rises during each of these instructions, and stays until it is taken.
    std::vector<std::uint64_t> interrupts;
    std::uint64_t max_instructions = UINT64_MAX;
};

struct BareOutput {
    std::uint64_t instruction;
    /// By OUTPUTK.
    bool is_constant;
    std::uint8_t port;
    std::uint8_t value;
};

struct BareResult {
    /// False if the limit came first.
    bool halted = false;
    std::uint64_t instructions = 0;
    /// By stack overflow or underflow.
    std::uint64_t resets = 0;
    std::uint16_t last_address = 0;
};

/// Runs as the silicon would, until the program jumps to itself and no interrupt can come to free it.
/// Throws SimulationError at an undefined opcode.
BareResult run_bare(const PicoBlazeParams& params, const BareBench& bench,
                    const std::function<void(const BareOutput&)>& on_output);

}  // namespace obu
