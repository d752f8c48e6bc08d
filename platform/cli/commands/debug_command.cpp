#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "obusim/obu.h"
#include "obusim/parts.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/interrupt_signal.h"
#include "platform/cli/observers.h"
#include "platform/cli/run_report.h"
#include "platform/cli/standard_output.h"
#include "sw/debugger/console.h"
#include "sw/debugger/dap_server.h"
#include "sw/debugger/numbers.h"
#include "sw/gdb/gdb_server.h"

namespace obu {
namespace {

/// Returns a look for a stall, to be taken between the pieces of the run. The last is taken at its end.
template <typename Halter>
std::function<void()> watch_for_stall(Simulation& simulation, Halter& halter) {
    const auto look = [&obu = simulation.obu(), &halter] {
        if (const auto stall = obu.test_passed() ? std::nullopt : obu.stall()) {
            halter.stall(*stall);
        }
    };
    simulation.before_commit([look](SimTime) { look(); });
    return look;
}

ExitStatus debug_on_console(const Arguments& arguments) {
    const Config config = config_from(arguments);
    Simulation simulation(config, simulation_options(arguments));
    attach_firmware_reports(simulation, config, print_warning);
    for (const auto& warning : config.warnings) {
        print_warning(warning);
    }
    const bool is_terminal = isatty(STDIN_FILENO) != 0;
    Console console(simulation.obu().controller(), std::cin, output_stream(), std::cerr, is_terminal);
    simulation.probes().console.connect([&](const ConsoleLine& line) { console.log(console_text(line)); });
    if (is_terminal) {
        console.log("Type help for the commands. Ctrl-C pauses.");
        catch_interrupt_signals();
        std::signal(SIGTERM, SIG_DFL);
    }
    const auto look_for_stall = watch_for_stall(simulation, console.debugger());
    try {
        return report(simulation.run([&](const Progress&) {
            look_for_stall();
            if (!take_interrupt_signal()) {
                return;
            }
            if (console.debugger().is_detached()) {
                simulation.interrupt();
            } else {
                console.debugger().pause();
            }
        }));
    } catch (const SimulationError& error) {
        if (console.has_quit()) {
            return ExitStatus::Done;
        }
        console.debugger().fault(error.what());
        keep_traces(simulation, error.what(), print_warning);
        throw;
    }
}

std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class DapSession {
public:
    explicit DapSession(const Arguments& arguments)
        : arguments_(arguments),
          server_(STDIN_FILENO, STDOUT_FILENO,
                  [this](const LaunchArguments& launch) -> Controller& { return build(launch); }) {}

    ExitStatus serve() {
        const ExitStatus status = server_.configure() ? run() : ExitStatus::Done;
        server_.finish(static_cast<int>(status));
        if (const int error = server_.write_error(); error != 0) {
            refuse_output(error);
        }
        return status;
    }

private:
    Controller& build(const LaunchArguments& launch) {
        const Config config =
            load_config(joined(arguments_.values("CONFIG"), launch.configs),
                        joined(arguments_.values("--set"), launch.assignments), builtin_parts());
        SimulationOptions options = simulation_options(arguments_);
        if (launch.out) {
            options.out = *launch.out;
        }
        simulation_.emplace(config, options);
        attach_firmware_reports(*simulation_, config, [this](std::string_view text) { warn(text); });
        simulation_->probes().console.connect(
            [this](const ConsoleLine& line) { server_.print("stdout", console_text(line) + '\n'); });
        for (const auto& warning : config.warnings) {
            warn(warning);
        }
        return simulation_->obu().controller();
    }

    ExitStatus run() {
        const auto look_for_stall = watch_for_stall(*simulation_, server_);
        try {
            const auto result = simulation_->run([&](const Progress&) {
                look_for_stall();
                server_.serve_while_running();
            });
            for (const auto& warning : result.warnings) {
                warn(warning);
            }
            server_.print("stdout", result.results.text);
            for (const auto& failure : result.results.failed_requirements) {
                server_.print("stderr", failure + '\n');
            }
            return result.results.failed_requirements.empty() ? ExitStatus::Done : ExitStatus::Failed;
        } catch (const SimulationError& error) {
            if (!server_.fail(error.what())) {
                return ExitStatus::Done;
            }
            keep_traces(*simulation_, error.what(), [this](std::string_view text) { warn(text); });
            return ExitStatus::Failed;
        } catch (const InputError& error) {
            server_.print("stderr", std::string(error.what()) + '\n');
            return ExitStatus::BadInput;
        }
    }

    void warn(std::string_view text) { server_.print("stderr", "warning: " + std::string(text) + '\n'); }

    const Arguments& arguments_;
    std::optional<Simulation> simulation_;
    DapServer server_;
};

/// Returns the descriptors for input and output.
std::pair<int, int> connect_gdb(const std::string& place) {
    if (place == "-") {
        // GDB ends a program that is still running five seconds after it has detached.
        std::signal(SIGTERM, SIG_IGN);
        // Whatever else is printed must not get into the protocol.
        const int output = dup(STDOUT_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        return {STDIN_FILENO, output};
    }
    const auto port = parse_whole(place);
    if (!port || *port > UINT16_MAX) {
        throw InputError(fmt::format(
            "--gdb takes a port up to 65535, or - for standard input and output, and not {}", shown(place)));
    }
    const int client = accept_local_client(*port, [](std::uint16_t chosen) {
        fmt::print(stderr, "Waiting for GDB: target remote 127.0.0.1:{}\n", chosen);
    });
    return {client, client};
}

ExitStatus debug_with_gdb(const Arguments& arguments) {
    const Config config = config_from(arguments);
    Simulation simulation(config, simulation_options(arguments));
    Controller& controller = simulation.obu().controller();
    as_gdb_processor(controller);
    attach_firmware_reports(simulation, config, print_warning);
    for (const auto& warning : config.warnings) {
        print_warning(warning);
    }
    const auto [input, output] = connect_gdb(*arguments.value("--gdb"));
    GdbServer server(controller, input, output);
    simulation.probes().console.connect([&server](const ConsoleLine& line) {
        if (server.is_attached()) {
            server.print(console_text(line) + '\n');
        } else {
            output_stream() << console_text(line) << '\n';
        }
    });
    const auto look_for_stall = watch_for_stall(simulation, server);
    try {
        const ExitStatus status = report(simulation.run([&](const Progress&) {
            look_for_stall();
            server.serve_while_running();
        }));
        server.finish(static_cast<int>(status));
        return status;
    } catch (const SimulationError& error) {
        if (server.was_killed()) {
            return ExitStatus::Done;
        }
        server.fault(error.what());
        keep_traces(simulation, error.what(), print_warning);
        server.finish(static_cast<int>(ExitStatus::Failed));
        throw;
    }
}

ExitStatus debug(const Arguments& arguments) {
    if (!arguments.has("--dap") && !arguments.has("--gdb")) {
        return debug_on_console(arguments);
    }
    if (arguments.has("--dap") && arguments.has("--gdb")) {
        throw InputError("--dap and --gdb do not go together; an editor reaches an .elf through GDB");
    }
    // A client that goes away must end the run in order, so that no draft stays in the result folder.
    std::signal(SIGPIPE, SIG_IGN);
    return arguments.has("--gdb") ? debug_with_gdb(arguments) : DapSession(arguments).serve();
}

}  // namespace

Subcommand debug_command() {
    auto own = result_parameters();
    own.push_back({Parameter::Kind::Flag, "--dap", "",
                   "Speak the Debug Adapter Protocol on standard input and output"});
    own.push_back({Parameter::Kind::Optional, "--gdb", "PORT",
                   "Serve GDB for an .elf firmware on this local port; - for standard input and output"});
    return {"debug",
            "Debug firmware inside the running OBU",
            with_config_parameters(own),
            {"obusim debug motorway --set controller.firmware=policy.psm", "obusim debug < commands.txt",
             "obusim debug --set controller.firmware=firmware.elf --gdb 3333"},
            debug};
}

}  // namespace obu
