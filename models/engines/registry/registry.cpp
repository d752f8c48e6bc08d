#include "obusim/engine.h"

#include "models/engines/choi/choi_engine.h"
#include "models/engines/custom/custom_engine.h"
#include "models/engines/glas/glas_engine.h"
#include "models/engines/huang/huang_engine.h"
#include "models/engines/parametric/parametric_engine.h"
#include "models/engines/rtl/rtl_engine.h"
#include "models/engines/vliegen/vliegen_engine.h"
#include "models/engines/wolkerstorfer/wolkerstorfer_engine.h"

namespace obu {

EngineRegistry builtin_engines() {
    EngineRegistry engines;
    engines.push_back(glas_engine());
    engines.push_back(custom_engine());
    engines.push_back(huang_engine());
    engines.push_back(vliegen_engine());
    engines.push_back(choi_engine());
    engines.push_back(wolkerstorfer_engine());
    engines.push_back(parametric_engine());
    engines.push_back(rtl_engine());
    return engines;
}

}  // namespace obu
