#include <fmt/core.h>

#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/interrupt_signal.h"
#include "platform/cli/observers.h"
#include "platform/cli/progress_bar.h"
#include "platform/cli/run_report.h"

namespace obu {
namespace {

ExitStatus run_simulation(const Arguments& arguments) {
    const auto config = config_from(arguments);
    catch_interrupt_signals();
    ProgressBar bar;
    Simulation simulation(config, simulation_options(arguments));
    attach_firmware_reports(simulation, config, [&bar](std::string_view text) {
        bar.clear();
        print_warning(text);
    });
    for (const auto& warning : config.warnings) {
        print_warning(warning);
    }

    simulation.probes().console.connect([&bar](const ConsoleLine& line) {
        bar.clear();
        fmt::print(stderr, "{}\n", console_text(line));
    });
    try {
        const auto result = simulation.run([&](const Progress& progress) {
            bar.update(progress);
            if (take_interrupt_signal()) {
                simulation.interrupt();
            }
        });
        bar.clear();
        return report(result);
    } catch (const SimulationError& error) {
        bar.clear();
        keep_traces(simulation, error.what(), print_warning);
        throw;
    }
}

}  // namespace

Subcommand run_command() {
    return {"run",
            "Simulate, print a summary and write the results",
            with_config_parameters(result_parameters()),
            {"obusim run", "obusim run motorway huang --set engine.count=2 --set cache.entries=256",
             "obusim run capture --set traffic.file=drive.pcap --out drive",
             "obusim run my.toml --require 'rx.loss<0.01' --require 'latency_ms.rx.p99<50'"},
            run_simulation};
}

}  // namespace obu
