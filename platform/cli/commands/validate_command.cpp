#include <algorithm>

#include "obusim/engine.h"
#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"
#include "platform/validation/validation.h"

namespace obu {
namespace {

ExitStatus print_validation(const Arguments& arguments) {
    if (arguments.has("--json") && arguments.has("--markdown")) {
        throw InputError("give --json or --markdown, not both");
    }
    const auto rows = validate(builtin_engines(), arguments.values("--only"));
    print_output(arguments.has("--json")       ? comparisons_as_json(rows)
                 : arguments.has("--markdown") ? comparisons_as_markdown(rows)
                                               : comparisons_as_text(rows));
    const bool failed =
        std::any_of(rows.begin(), rows.end(), [](const auto& row) { return row.has_failed(); });
    return failed ? ExitStatus::Failed : ExitStatus::Done;
}

}  // namespace

Subcommand validate_command() {
    return {"validate",
            "Set each engine and radio beside its published figures, and the whole OBU beside theory",
            {{Parameter::Kind::Repeated, "--only", "NAME",
              "Check only this engine or radio, or obu for the whole OBU"},
             {Parameter::Kind::Flag, "--json", "", "Print a list with an object for each figure"},
             {Parameter::Kind::Flag, "--markdown", "", "Print the manual's tables"}},
            {"obusim validate", "obusim validate --only glas --json"},
            print_validation};
}

}  // namespace obu
