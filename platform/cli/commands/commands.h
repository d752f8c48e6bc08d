#pragma once

#include <vector>

#include "platform/cli/command.h"

namespace obu {

// Each is defined in NAME_command.cpp.
Subcommand asm_command();
Subcommand run_command();
Subcommand serve_command();
Subcommand config_command();
Subcommand list_command();
Subcommand engine_command();
Subcommand rtl_command();
Subcommand validate_command();
Subcommand iss_command();
Subcommand debug_command();
Subcommand registers_command();
Subcommand records_command();
Subcommand ask_command();
Subcommand folder_command();

/// In the order of the help.
inline std::vector<Subcommand> all_commands() {
    return {run_command(),       serve_command(),    config_command(), list_command(),  engine_command(),
            rtl_command(),       validate_command(), iss_command(),    debug_command(), asm_command(),
            registers_command(), records_command(),  ask_command(),    folder_command()};
}

}  // namespace obu
