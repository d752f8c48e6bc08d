#pragma once

#include "obusim/engine.h"
#include "obusim/input.h"
#include "obusim/medium.h"
#include "obusim/processor.h"
#include "obusim/scheme.h"
#include "obusim/station.h"

namespace obu {

/// All that a config can choose from. In each list the first is the default.
struct Parts {
    SchemeRegistry schemes;
    EngineRegistry engines;
    InputRegistry inputs;
    MediumRegistry media;
    ProcessorRegistry processors;
    /// These have no default: each takes part if its keys ask for it.
    StationRegistry stations;
};

/// The parts that come with obusim. Add your own to the lists before you hand them to load_config().
Parts builtin_parts();

}  // namespace obu
