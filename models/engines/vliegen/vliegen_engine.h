#pragma once

#include "obusim/engine.h"

namespace obu {

/// Vliegen et al., "A compact FPGA-based architecture for elliptic curve cryptography over prime fields".
EngineType vliegen_engine();

}  // namespace obu
