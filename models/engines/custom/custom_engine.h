#pragma once

#include "obusim/engine.h"

namespace obu {

/// An engine known only from its data sheet: the cycles are typed in, and OpenSSL gives the results.
EngineType custom_engine();

}  // namespace obu
