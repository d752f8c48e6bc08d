#include "obusim/parts.h"

namespace obu {

Parts builtin_parts() {
    Parts parts;
    parts.engines = builtin_engines();
    return parts;
}

}  // namespace obu
