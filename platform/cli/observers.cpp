#include "platform/cli/observers.h"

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

}  // namespace obu
