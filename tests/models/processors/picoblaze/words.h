#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "models/processors/picoblaze/core.h"

// KCPSM6 words as the user guide encodes them, so that these tests do without the assembler.

namespace obu::test {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t with_constant(std::uint32_t opcode, unsigned x, unsigned kk) {
    return opcode << 12 | x << 8 | kk;
}
constexpr std::uint32_t load(unsigned x, unsigned kk) {
    return with_constant(0x01, x, kk);
}
constexpr std::uint32_t input(unsigned x, unsigned port) {
    return with_constant(0x09, x, port);
}
constexpr std::uint32_t fetch(unsigned x, unsigned address) {
    return with_constant(0x0B, x, address);
}
constexpr std::uint32_t add(unsigned x, unsigned kk) {
    return with_constant(0x11, x, kk);
}
constexpr std::uint32_t add_carry(unsigned x, unsigned kk) {
    return with_constant(0x13, x, kk);
}
constexpr std::uint32_t subtract(unsigned x, unsigned kk) {
    return with_constant(0x19, x, kk);
}
constexpr std::uint32_t compare(unsigned x, unsigned kk) {
    return with_constant(0x1D, x, kk);
}
constexpr std::uint32_t output(unsigned x, unsigned port) {
    return with_constant(0x2D, x, port);
}
constexpr std::uint32_t store(unsigned x, unsigned address) {
    return with_constant(0x2F, x, address);
}
constexpr std::uint32_t call(unsigned address) {
    return 0x20000 | address;
}
constexpr std::uint32_t jump(unsigned address) {
    return 0x22000 | address;
}
constexpr std::uint32_t jump_z(unsigned address) {
    return 0x32000 | address;
}
constexpr std::uint32_t jump_nz(unsigned address) {
    return 0x36000 | address;
}
inline constexpr std::uint32_t kReturn = 0x25000;
inline constexpr std::uint32_t kDisableInterrupt = 0x28000;
inline constexpr std::uint32_t kEnableInterrupt = 0x28001;
inline constexpr std::uint32_t kReturniEnable = 0x29001;

/// A core, and the controller that runs it.
struct Machine : PicoBlazeParams {
    double clock_mhz = 50;
    bool skip_idle_loops = true;
};

/// As if word n stood on line n + 1 of test.psm.
inline Machine running(Words words, std::uint16_t interrupt_vector = 0x3FF) {
    Machine params;
    params.program.name = "test.psm";
    params.program.files.push_back({"test.psm", "", {}});
    for (std::uint32_t line = 1; line <= words.size(); ++line) {
        params.program.lines.push_back({0, line});
    }
    params.program.words = std::move(words);
    params.interrupt_vector = interrupt_vector;
    params.scratchpad_bytes = 64;
    return params;
}

/// Ports for a bare core, which stops after each access.
struct OneAccess final : ProcessorPorts {
    explicit OneAccess(std::uint8_t value) : input_value(value) {}

    bool input(std::uint8_t /*port*/, std::uint8_t& value) override {
        value = input_value;
        return false;
    }
    bool output(std::uint8_t port, std::uint8_t value, bool /*is_constant*/) override {
        written = {port, value};
        return false;
    }

    std::uint8_t input_value;
    std::optional<std::pair<std::uint8_t, std::uint8_t>> written;
};

}  // namespace obu::test
