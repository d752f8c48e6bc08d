#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "models/lib/files/result_folder.h"
#include "models/processors/controller/controller.h"
#include "sw/debugger/report_params.h"

namespace obu {

/// A CSV file of what the controller does within a window of time, with every pass of an idle loop.
class FirmwareTrace {
public:
    enum class Kind {
        /// Each instruction, with the flags and registers that it finds.
        Instructions,
        /// Port accesses and the interrupt line, as a test bench would see them.
        Ports,
    };

    FirmwareTrace(Kind kind, const FirmwareReportParams& params, Controller& controller, ResultFile& file);
    FirmwareTrace(const FirmwareTrace&) = delete;
    FirmwareTrace& operator=(const FirmwareTrace&) = delete;

    /// The time of the first row that the limit on rows left out.
    std::optional<SimTime> cut_at() const { return cut_at_; }

private:
    bool start_row(SimTime time);
    void write(const InstructionStart& next);
    void write(const PortEvent& event);
    void write(const InterruptEvent& event);
    const std::string& description(CodeAddress address);

    FirmwareReportParams params_;
    Controller& controller_;
    Clock clock_;
    ResultFile& file_;
    Kind kind_;
    /// The cells that depend on the address alone, made on first use.
    std::unordered_map<CodeAddress, std::string> descriptions_;
    std::uint64_t rows_ = 0;
    std::optional<SimTime> cut_at_;
};

}  // namespace obu
