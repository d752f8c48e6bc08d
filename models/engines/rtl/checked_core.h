#pragma once

#include <memory>
#include <optional>

#include "models/engines/rtl/calls.h"
#include "obusim/engine.h"

namespace obu::rtl {

/// The comparators in front of every engine refuse an operand out of range at once.
inline constexpr JobCost kRefusal{1, 0};

/// A core whose every answer is compared with OpenSSL's. A wrong one or a hang throws SimulationError, with
/// the operands and the path of a waveform.
class CheckedCore {
public:
    /// Builds it, unless the cache has it. Throws InputError.
    CheckedCore(const Description& description, const Sources& sources);

    JobRun call(const Call& call);
    /// With the host's share.
    JobRun execute(const EcJob& job);

private:
    struct Attempt {
        JobRun run;
        /// Empty if all is well.
        std::string failure;
        std::string printed;
    };

    Attempt attempt(Driver& driver, const Call& call) const;
    /// Runs the failed call again on a new instance, and says where its waveform is.
    std::string keep_waveform(const Call& call, const Attempt& failed) const;

    const Description& description_;
    const Sources& sources_;
    std::filesystem::path library_;
    std::unique_ptr<Driver> driver_;
    std::optional<Call> previous_;
};

}  // namespace obu::rtl
