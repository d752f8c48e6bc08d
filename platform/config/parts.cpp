#include "obusim/parts.h"

namespace obu {

Parts builtin_parts() {
    Parts parts;
    parts.schemes = builtin_schemes();
    parts.engines = builtin_engines();
    parts.inputs = builtin_inputs();
    parts.media = builtin_media();
    parts.stations = builtin_stations();
    parts.processors = builtin_processors();
    return parts;
}

}  // namespace obu
