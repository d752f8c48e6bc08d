#pragma once

#include "obusim/engine.h"

namespace obu {

/// Huang et al., "LLP-ECCA: A Low-Latency and Programmable Framework for Elliptic Curve Cryptography
/// Accelerators".
EngineType huang_engine();

}  // namespace obu
