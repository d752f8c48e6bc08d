#pragma once

#include <optional>
#include <vector>

#include "platform/cli/command.h"

namespace obu {

struct Invocation {
    const Subcommand* command;
    Arguments arguments;
};

/// Nothing if the user asked for help or the version, which is then printed. Throws InputError.
std::optional<Invocation> parse_command_line(const std::vector<Subcommand>& commands, int argc, char** argv);

}  // namespace obu
