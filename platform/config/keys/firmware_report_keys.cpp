#include "platform/config/keys/keys.h"

namespace obu {

void add_firmware_report_keys(KeyTable& keys, Settings& settings) {
    auto& reports = settings.firmware_reports;
    keys.flag("output.profile", reports.profile,
              "Write profile.txt and profile.csv: the firmware's cycles by routine and line.");
    keys.flag("output.coverage", reports.coverage, "Write coverage.info, the firmware's coverage for lcov.");
    keys.flag("output.instructions", reports.instructions,
              "Write instructions.csv, a trace of the firmware's instructions.");
    keys.flag("output.ports", reports.ports, "Write ports.csv, a trace of port accesses and interrupts.");
    keys.integer("output.firmware_rows", reports.max_trace_rows, 1, 1'000'000'000, "rows",
                 "Where instructions.csv, ports.csv and the routines of output.trace are cut off.")
        .only_with({"output.instructions, output.ports or output.trace = true", [&reports, &settings] {
                        return reports.instructions || reports.ports || settings.results.trace;
                    }});

    keys.derive([&reports, &results = settings.results] {
        results.max_traced_routines = reports.max_trace_rows;
        reports.trace_start = results.trace_start;
        reports.trace_end = results.trace_end > SimTime::zero() ? results.trace_end : SimTime::max();
    });
}

}  // namespace obu
