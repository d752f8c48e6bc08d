#include <fmt/core.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <systemc>

#include "models/tlm/report_types.h"
#include "obusim/errors.h"
#include "platform/cli/command_line.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"

namespace obu {
namespace {

ExitStatus fail(ExitStatus status, std::string_view text) {
    std::fflush(stdout);
    fmt::print(stderr, "{}\n", text);
    return status;
}

/// The kernel's own handler writes to standard output, which belongs to the results.
void handle_kernel_report(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
    if (actions == sc_core::SC_DO_NOTHING) {
        return;
    }
    if (report.get_severity() == sc_core::SC_WARNING) {
        print_warning(fmt::format("{}: {}", report.get_msg_type(), report.get_msg()));
    } else if (report.get_severity() != sc_core::SC_INFO) {
        sc_core::sc_report_handler::default_handler(report, actions);
    }
}

ExitStatus run_program(int argc, char** argv) {
    sc_core::sc_report_handler::set_handler(handle_kernel_report);
    // A run gives these warnings itself, by the names of config keys.
    sc_core::sc_report_handler::set_actions(report_type::kParameters, sc_core::SC_DO_NOTHING);
    try {
        const auto commands = all_commands();
        const auto invocation = parse_command_line(commands, argc, argv);
        const auto status = invocation ? invocation->command->run(invocation->arguments) : ExitStatus::Done;
        finish_output();
        return status;
    } catch (const InputError& error) {
        return fail(ExitStatus::BadInput, error.what());
    } catch (const sc_core::sc_report& report) {
        const std::string_view text = report.get_msg();
        return fail(ExitStatus::Failed, text.empty() ? report.get_msg_type() : text);
    } catch (const std::exception& error) {
        return fail(ExitStatus::Failed, error.what());
    }
}

}  // namespace
}  // namespace obu

int sc_main(int argc, char** argv) {
    return static_cast<int>(obu::run_program(argc, argv));
}

int main(int argc, char** argv) {
    setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
    // A file that grows past the user's limit is then a failed write like any other.
    std::signal(SIGXFSZ, SIG_IGN);
    return sc_core::sc_elab_and_sim(argc, argv);
}
