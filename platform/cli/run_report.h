#pragma once

#include "obusim/simulation.h"
#include "platform/cli/command.h"

namespace obu {

/// --out and --require.
std::vector<Parameter> result_parameters();
SimulationOptions simulation_options(const Arguments& arguments);

/// With its time stamp, and without a line end.
std::string console_text(const ConsoleLine& line);

/// Prints the summary on standard output, and warnings and failed requirements on standard error.
ExitStatus report(const SimulationResult& result);

}  // namespace obu
