#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sw/debugger/report_params.h"

namespace obu {

class Controller;
class ResultFolder;

/// Watches the controller through a run, for the reports that were asked for. Without any it costs nothing.
class FirmwareReports {
public:
    /// Before the simulation starts. Throws InputError.
    FirmwareReports(const FirmwareReportParams& params, Controller& controller, ResultFolder& folder);
    ~FirmwareReports();

    /// Writes the rest, and returns warnings.
    std::vector<std::string> finish(SimTime duration);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace obu
