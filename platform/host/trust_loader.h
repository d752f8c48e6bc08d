#pragma once

#include <functional>
#include <string>
#include <vector>

#include "obusim/security_module.h"
#include "platform/traffic/pki/trust_file.h"

namespace obu {

/// Checks the anchors and lists that a host brings, by the rules for the files of a run, and says how long
/// the module would take over that.
class TrustLoader {
public:
    struct Load {
        /// A pass through the hash unit, and an engine's job for each signature and each packed key.
        SimTime checks{};
        /// Throws InputError, and changes nothing, if the content is not to be trusted or does not fit.
        /// Returns what is known to be missing from it.
        std::function<std::vector<std::string>(Time64 clock)> commit;
    };

    TrustLoader(const ObuParams& params, SecurityModule& module);

    // Both throw InputError for what cannot be read, or cannot be checked by this OBU.
    Load anchors(ByteSpan input);
    Load lists(ByteSpan input);

private:
    SimTime time_to_check(const TrustItem& item) const;
    SimTime time_of(const Job& job) const;

    SecurityModule& module_;
    Schemes schemes_;
    double hash_clock_mhz_;
    /// The pool, then the software behind it.
    std::vector<EngineGroup> engines_;
    /// The certificates of the present anchors, under which lists must be signed.
    std::vector<TrustItem> trusted_;
};

}  // namespace obu
