#include "platform/cli/run_report.h"
#include "platform/cli/standard_output.h"

#include <fmt/core.h>

namespace obu {

std::vector<Parameter> result_parameters() {
    return {{Parameter::Kind::Optional, "--out", "DIR", "Where the results go (default: out)"},
            {Parameter::Kind::Repeated, "--require", "CONDITION",
             "Fail unless it holds of summary.json, with <, <=, ==, >= or >. May be repeated"},
            {Parameter::Kind::Flag, "--fail-fast", "",
             "Stop as soon as a required limit on loss or latency can no longer hold"}};
}

SimulationOptions simulation_options(const Arguments& arguments) {
    SimulationOptions options;
    options.out = arguments.value("--out").value_or("out");
    options.requirements = arguments.values("--require");
    options.fails_fast = arguments.has("--fail-fast");
    options.version = program_version();
    return options;
}

std::string console_text(const ConsoleLine& line) {
    return fmt::format("[{:.3f} ms] {}", to_milliseconds(line.time), line.text);
}

ExitStatus report(const SimulationResult& result) {
    for (const auto& warning : result.warnings) {
        print_warning(warning);
    }
    print_output(result.results.text);
    if (result.test_passed) {
        print_output("The firmware ended its test as passed.\n");
    }
    if (!result.stopped_by.empty()) {
        fmt::print(stderr, "stopped early: the limit on {} can no longer hold\n", result.stopped_by);
        return ExitStatus::Failed;
    }
    if (result.interrupted) {
        fmt::print(stderr, "interrupted: the results cover the time simulated so far\n");
        return ExitStatus::Interrupted;
    }
    for (const auto& failure : result.results.failed_requirements) {
        fmt::print(stderr, "{}\n", failure);
    }
    return result.results.failed_requirements.empty() ? ExitStatus::Done : ExitStatus::Failed;
}

}  // namespace obu
