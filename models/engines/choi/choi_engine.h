#pragma once

#include "obusim/engine.h"

namespace obu {

/// The ECC module of Choi, Kim, Ki and Kim, "High-speed WAVE Security Chip", with its Cortex-M0 as the host.
EngineType choi_engine();

}  // namespace obu
