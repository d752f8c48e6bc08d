#include <fmt/core.h>

#include <algorithm>

#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"
#include "platform/config/presets.h"

namespace obu {
namespace {

ExitStatus list_presets(const Arguments&) {
    const auto all = presets();
    std::size_t width = 0;
    for (const auto& preset : all) {
        width = std::max(width, preset.name.size());
    }
    const Preset* previous = nullptr;
    for (const auto& preset : all) {
        if (previous == nullptr || previous->group != preset.group) {
            print_output(
                fmt::format("{}{}:\n", previous ? "\n" : "", preset.group.empty() ? "others" : preset.group));
        }
        print_output(fmt::format("  {:{}}  {}\n", preset.name, width, preset.description));
        previous = &preset;
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand list_command() {
    return {"list", "List the built-in presets", {}, {"obusim list"}, list_presets};
}

}  // namespace obu
