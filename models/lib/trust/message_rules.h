#pragma once

#include "models/lib/trust/standing.h"
#include "obusim/secured_message.h"

namespace obu::trust {

struct Judgement {
    RuleSet broken;
    /// Those that found nothing only because they had nothing to go by.
    RuleSet assumed;
};

/// The rules for a message, with those that its ticket's chain breaks. `ticket` is null if the signer is
/// not known. `arrival` stands in for a missing generation time.
Judgement judge(const SignedData& data, Network network, const Ticket* ticket, Time64 arrival,
                Cycles& cycles);

}  // namespace obu::trust
