#include "obusim/parts.h"
#include "obusim/simulation.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/standard_output.h"
#include "platform/config/printing.h"

namespace obu {
namespace {

ExitStatus print_config(const Arguments& arguments) {
    const auto config = config_from(arguments);
    if (arguments.has("--json")) {
        const Simulation rehearsal(config, {});
        print_output(to_json(config, rehearsal.input_files()));
    } else if (arguments.has("--markdown")) {
        print_output(key_tables_in_markdown(builtin_parts()));
    } else {
        for (const auto& warning : config.warnings) {
            print_warning(warning);
        }
        print_output(to_toml(config));
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand config_command() {
    return {
        "config",
        "Print the resolved config, as commented TOML that run accepts",
        with_config_parameters(
            {{Parameter::Kind::Flag, "--json", "",
              "Make every check that run makes before it simulates; print values, input files and warnings"},
             {Parameter::Kind::Flag, "--markdown", "", "Print the manual's tables of all keys"}}),
        {"obusim config motorway huang > my.toml", "obusim config my.toml --set engine.count=2 --json"},
        print_config};
}

}  // namespace obu
