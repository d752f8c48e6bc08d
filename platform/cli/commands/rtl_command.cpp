#include <fmt/core.h>

#include "models/engines/rtl/reports.h"
#include "models/engines/rtl/rtl_engine.h"
#include "models/engines/support/measured_engine.h"
#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/config.h"
#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"
#include "platform/config/settings.h"

namespace obu {
namespace {

std::string check_core(const std::string& core, const Arguments& arguments) {
    constexpr std::uint64_t kMostCheckedJobs = 1'000'000;
    rtl::CheckOptions options;
    const std::uint64_t jobs = arguments.whole_number("--jobs").value_or(options.jobs);
    if (jobs == 0 || jobs > kMostCheckedJobs) {
        throw InputError(fmt::format("--jobs must be from 1 to {}", kMostCheckedJobs));
    }
    options.jobs = static_cast<unsigned>(jobs);
    options.has_edge_cases = arguments.has("--edge-cases");
    Config model;
    if (arguments.has("--against")) {
        model = load_config(arguments.values("--against"), {}, builtin_parts(), Checks::EachKey);
        options.model = model.settings->obu.engines.engine.get();
    }
    return rtl::check_report(core, options);
}

std::string measure_core(const std::string& core) {
    KeyValues values = default_values(rtl_engine().keys);
    values["core"] = core;
    const auto [files, warnings] =
        prepare_if_measured(*rtl_engine().create(values), MeasuredEngine::kPricesAndArea);
    for (const std::string& warning : warnings) {
        print_warning(warning);
    }
    return read_file(files.at("engine.rtl.measurements").front());
}

ExitStatus run_rtl(const Arguments& arguments) {
    const std::string action = to_lower(*arguments.value("ACTION"));
    const std::string core = *arguments.value("CORE.toml");
    if (action != "check" && action != "area" && action != "measure") {
        throw InputError(fmt::format("unknown action {}; use check, area or measure", shown(action)));
    }
    for (const char* option : {"--jobs", "--edge-cases", "--against"}) {
        if (action != "check" && arguments.has(option)) {
            throw InputError(fmt::format("{} goes with \"obusim rtl check\"", option));
        }
    }
    print_output(action == "check"  ? check_core(core, arguments)
                 : action == "area" ? rtl::area_report(core)
                                    : measure_core(core));
    return ExitStatus::Done;
}

}  // namespace

Subcommand rtl_command() {
    return {
        "rtl",
        "Build a Verilog core, check its answers against OpenSSL, and print its cycles or area",
        {{Parameter::Kind::Required, "ACTION", "",
          "check; area, by Yosys; or measure, which prints a file for engine.rtl.measurements"},
         {Parameter::Kind::Required, "CORE.toml", "", "The core's description"},
         {Parameter::Kind::Optional, "--jobs", "N", "Random jobs of each kind to check (2)"},
         {Parameter::Kind::Flag, "--edge-cases", "", "Also check the scalars 1, 2 and n - 1, and their like"},
         {Parameter::Kind::Optional, "--against", "CONFIG",
          "Compare each job's cycles with those of this preset's or file's engine"}},
        {"obusim rtl check examples/rtl_engine/core.toml",
         "obusim rtl check examples/rtl_engine/core.toml --jobs 50 --against glas",
         "obusim rtl measure core.toml > measured.toml"},
        run_rtl};
}

}  // namespace obu
