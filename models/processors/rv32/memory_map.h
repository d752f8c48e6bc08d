#pragma once

#include <cstdint>

// Where the controller's RV32 core finds things. The linker script and the C header follow it.

namespace obu::rv32 {

inline constexpr std::uint32_t kCodeBase = 0x1000'0000;
inline constexpr std::uint32_t kDataBase = 0x2000'0000;
/// A byte for each port of the register set.
inline constexpr std::uint32_t kRegisterBase = 0x4000'0000;
inline constexpr std::uint32_t kRegisterBytes = 256;

}  // namespace obu::rv32
