#pragma once

#include "obusim/engine.h"

namespace obu {

/// All that a config can choose from. In each list the first is the default.
struct Parts {
    EngineRegistry engines;
};

/// The parts that come with obusim. Add your own to the lists before you hand them to load_config().
Parts builtin_parts();

}  // namespace obu
