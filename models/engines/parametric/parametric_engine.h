#pragma once

#include "obusim/engine.h"

namespace obu {

/// The ECDSA unit of Glas et al. with what their paper lists as future work. Nobody has built it.
EngineType parametric_engine();

}  // namespace obu
