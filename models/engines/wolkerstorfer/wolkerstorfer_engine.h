#pragma once

#include "obusim/engine.h"

namespace obu {

/// Wolkerstorfer and Bauer, "A PCI-Card for Accelerating Elliptic Curve Cryptography", with a PC as the host.
EngineType wolkerstorfer_engine();

}  // namespace obu
