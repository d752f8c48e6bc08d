#pragma once

#include "obusim/engine.h"

namespace obu {

/// The ECDSA unit of Glas, Sander, Stuckert, Müller-Glaser and Becker, "Prime Field ECDSA Signature
/// Processing for Reconfigurable Embedded Systems" (2011).
EngineType glas_engine();

}  // namespace obu
