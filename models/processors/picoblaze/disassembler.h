#pragma once

#include <cstdint>
#include <string>

namespace obu {

/// Source text that assembles to `word`, such as "JUMP NZ, 01F"; "INST 3FFFF" for one that no mnemonic gives.
std::string disassemble(std::uint32_t word);

}  // namespace obu
