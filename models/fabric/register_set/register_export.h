#pragma once

#include <cstdint>
#include <string>

// The register map, written out for firmware, for hardware and for people.

namespace obu {

/// The header obu_registers.h, for a processor that sees port 00 at the address `base`.
std::string register_map_as_c(std::uint32_t base);
/// The include file registers.psm.
std::string register_map_as_psm();
std::string register_map_as_verilog();
std::string register_map_as_vhdl();
std::string register_map_as_markdown();

}  // namespace obu
