#pragma once

#include <string>

// The register map, written out for firmware, for hardware and for people.

namespace obu {

/// The include file registers.psm.
std::string register_map_as_psm();
std::string register_map_as_verilog();
std::string register_map_as_vhdl();
std::string register_map_as_markdown();

}  // namespace obu
