#pragma once

#include "obusim/config.h"
#include "platform/cli/command.h"

namespace obu {

/// CONFIG and --set, followed by a command's own parameters.
std::vector<Parameter> with_config_parameters(const std::vector<Parameter>& own);

/// Prints no warning. Throws InputError.
Config config_from(const Arguments& arguments, Checks checks = Checks::WholeRun);

}  // namespace obu
