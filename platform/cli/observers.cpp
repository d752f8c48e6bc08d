#include "platform/cli/observers.h"

#include "obusim/errors.h"
#include "obusim/obu.h"
#include "platform/config/settings.h"
#include "sw/debugger/firmware_reports.h"

namespace obu {

void attach_firmware_reports(Simulation& simulation, const Config& config,
                             std::function<void(std::string_view)> warn) {
    auto reports = std::make_shared<FirmwareReports>(config.settings->firmware_reports,
                                                     simulation.obu().controller(), *simulation.folder());
    simulation.before_commit([reports = std::move(reports), warn = std::move(warn)](SimTime end) {
        for (const auto& warning : reports->finish(end)) {
            warn(warning);
        }
    });
}

void keep_traces(Simulation& simulation, std::string_view failure,
                 const std::function<void(std::string_view)>& warn) {
    try {
        if (const auto folder = simulation.keep_traces(failure)) {
            warn("the run has failed; its traces are in " + folder->string());
        }
    } catch (const InputError& error) {
        warn(error.what());
    }
}

}  // namespace obu
