#include "platform/config/keys/keys.h"

namespace obu {
namespace {

void add_file_keys(KeyTable& keys, Settings& settings) {
    auto& results = settings.results;
    keys.flag("output.messages", results.messages, "Write messages.csv, a row a message.");
    keys.time("output.timeseries_step_s", results.timeseries_step, 0, kMaxDurationSeconds, "s",
              "The time that a row of timeseries.csv covers, at least 0.0001; 0 writes no such file.");
    keys.flag("output.pcap", results.pcap,
              "Write air.pcap, every frame received and sent, and the CAs' ca.oer and ca.crl.")
        .only_with({"real signatures, which run.crypto = none leaves out",
                    [&settings] { return settings.run.crypto != CryptoMode::None; }});
    keys.flag("output.trace", results.trace, "Write trace.vcd and, for Perfetto, trace.json.");
    const Need tracing{"output.trace, output.instructions or output.ports = true",
                       [&settings] { return settings.traces(); }};
    keys.time("output.trace_start_s", results.trace_start, 0, kMaxDurationSeconds, "s",
              "Where the traces start.")
        .only_with(tracing);
    keys.time("output.trace_end_s", results.trace_end, 0, kMaxDurationSeconds, "s",
              "Where the traces end; 0 is the end of the run.")
        .only_with(tracing);
    keys.flag("output.belady", results.belady,
              "Report the best hit rate that any replacement policy could have reached.");

    keys.derive([&settings] { settings.results.pcap &= settings.run.crypto != CryptoMode::None; });
    keys.check([&settings, &results, &duration = settings.run.duration](Findings& findings) {
        if (results.timeseries_step > SimTime{} && results.timeseries_step < from_seconds(1e-4)) {
            findings.refuse(
                {"output.timeseries_step_s"},
                "output.timeseries_step_s must be 0 or at least 0.0001; output.trace shows finer detail");
        }
        if (settings.traces() && results.trace_end > SimTime{} && results.trace_end <= results.trace_start) {
            findings.refuse({"output.trace_start_s", "output.trace_end_s"},
                            "output.trace_end_s must be later than output.trace_start_s");
        }
        if (settings.traces() && duration > SimTime{} && results.trace_start >= duration) {
            findings.refuse({"output.trace_start_s", "run.duration_s"},
                            "output.trace_start_s must be less than run.duration_s");
        }
    });
}

void add_awareness_keys(KeyTable& keys, AwarenessParams& awareness) {
    keys.time("awareness.deadline_ms", awareness.deadline, 0.001, 1e6, "ms",
              "A message is on time if it reaches the IPM within this.");
    keys.time("awareness.fresh_ms", awareness.fresh, 1, 1e6, "ms",
              "A neighbour counts as heard while its newest verified beacon is no older than this.");
    keys.number("awareness.band_m", awareness.band_m, 1, 10'000, "m", "The width of a band of distance.");
}

}  // namespace

void add_output_keys(KeyTable& keys, Settings& settings) {
    add_file_keys(keys, settings);
    add_firmware_report_keys(keys, settings);
    add_awareness_keys(keys, settings.results.awareness);
}

}  // namespace obu
