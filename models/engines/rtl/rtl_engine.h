#pragma once

#include "obusim/engine.h"

namespace obu {

/// A user's own core in Verilog or SystemVerilog, simulated by Verilator.
EngineType rtl_engine();

}  // namespace obu
