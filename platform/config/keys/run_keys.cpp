#include <fmt/core.h>

#include <limits>

#include "platform/config/keys/keys.h"

namespace obu {

void add_run_keys(KeyTable& keys, Settings& settings) {
    auto& run = settings.run;
    keys.time("run.duration_s", run.duration, 0, kMaxDurationSeconds, "s",
              "Simulated time, warm-up included. 0: to the end of the file, and on until the OBU is idle or "
              "stalled.");
    keys.time("run.warmup_s", settings.results.warmup, 0, kMaxDurationSeconds, "s",
              "Messages that arrive earlier are left out of the statistics.");
    keys.integer("run.seed", settings.obu.seed, 0, std::numeric_limits<std::int64_t>::max(), "",
                 "With the config, it fixes every byte of the results.");
    keys.choice("run.timing", settings.obu.timing, {"lt", "at"},
                "Loosely timed, a message at a time, or approximately timed, packet by packet.");
    keys.flag("run.monitor", settings.obu.monitor_links, "Check every TLM link against the base protocol.");
    keys.choice(
        "run.crypto", run.crypto, {"openssl", "datapath", "none"},
        "What gives the engines' results: OpenSSL, their own datapaths, or a cheap tag that a forgery "
        "still fails.");
    keys.integer("run.threads", run.threads, 0, 256, "",
                 "Host threads; 0 takes all cores. No result depends on it.");

    keys.check([&settings](Findings& findings) {
        const auto duration = settings.run.duration;
        const auto warmup = settings.results.warmup;
        if (duration == SimTime::zero() && !settings.reads_file()) {
            findings.refuse(
                {"run.duration_s", "traffic.source"},
                fmt::format("run.duration_s = 0 runs to the end of a file, but the {} source never "
                            "ends; give a duration",
                            settings.traffic.input.name));
        }
        if (duration != SimTime::zero() && warmup >= duration) {
            findings.refuse(
                {"run.warmup_s", "run.duration_s"},
                fmt::format("run.warmup_s = {} leaves nothing of run.duration_s = {}, which includes "
                            "it; lengthen the run or shorten the warm-up",
                            to_seconds(warmup), to_seconds(duration)));
        }
    });
}

}  // namespace obu
