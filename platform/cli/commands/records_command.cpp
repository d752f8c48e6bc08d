#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/standard_output.h"
#include "platform/config/settings.h"
#include "platform/obu/record_tables.h"

namespace obu {
namespace {

ExitStatus print_records(const Arguments& arguments) {
    const auto settings = config_from(arguments).settings;
    print_output(record_tables_in_markdown(settings->obu, *settings->traffic.scheme));
    return ExitStatus::Done;
}

}  // namespace

Subcommand records_command() {
    return {"records",
            "Print the layouts of a design's slots, cache entries and engine jobs",
            with_config_parameters({}),
            {"obusim records", "obusim records huang --set security.curve=sm2"},
            print_records};
}

}  // namespace obu
