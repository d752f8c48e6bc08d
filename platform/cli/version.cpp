#include "platform/cli/command.h"

namespace obu {

std::string_view program_version() {
    return OBUSIM_VERSION;
}

}  // namespace obu
