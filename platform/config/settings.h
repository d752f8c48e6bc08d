#pragma once

#include <filesystem>

#include "obusim/obu_params.h"
#include "obusim/traffic.h"
#include "platform/results/results_params.h"
#include "sw/debugger/report_params.h"

namespace obu {

enum class CryptoMode { Openssl, Datapath, None };

enum class UnknownIssuers { Reject, Accept, AcceptWithoutAnchors };

/// A ninth of what SimTime can hold, which leaves room for the work that is under way at the end.
inline constexpr double kMaxDurationSeconds = 1e6;

struct RunParams {
    /// Zero: to the end of the file, and on until the OBU is idle or stalled.
    SimTime duration = from_seconds(60);
    CryptoMode crypto = CryptoMode::Openssl;
    /// Zero: all cores.
    unsigned threads = 0;
    /// Empty: the built-in firmware.
    std::filesystem::path firmware;
};

/// What a config says, as each part's plain parameters.
struct Settings {
    RunParams run;
    /// Without backend, program, epoch and keys, which the simulation adds.
    ObuParams obu;
    /// The lattice engine's keys by their short names, even if the OBU needs none.
    KeyValues lattice_design;
    TrafficParams traffic;
    ResultsParams results;
    FirmwareReportParams firmware_reports;
    /// obu.firmware.accept_unknown_issuer follows from it.
    UnknownIssuers unknown_issuers = UnknownIssuers::Reject;

    bool traces() const { return results.trace || firmware_reports.instructions || firmware_reports.ports; }
    bool reads_file() const { return traffic.input.reads_file; }
    bool sends() const { return traffic.own_beacon_hz > 0 || traffic.input.kind == InputKind::Script; }
    /// Without real arithmetic, real signatures cannot be checked.
    bool assumes_all() const {
        return run.crypto == CryptoMode::None && traffic.input.kind == InputKind::Recording;
    }
};

}  // namespace obu
