#pragma once

#include "models/engines/choi/ecc_module.h"
#include "obusim/ec_job.h"

namespace obu::choi {

struct FirmwareRun {
    EcResult result;
    Activity module;
    /// The 32-bit words that the host moved or compared.
    std::uint64_t host_words = 0;
};

/// What the Cortex-M0 does for a job: it checks ranges, moves operands and gives the ECC module its commands.
FirmwareRun run_firmware(const CurveLogic& logic, const EcJob& job);

/// The words of the range checks, which are all that a job out of range costs.
std::uint64_t range_check_words(const CurveLogic& logic, EcOp op);

}  // namespace obu::choi
