#pragma once

#include "models/fabric/slots/heard_table.h"
#include "models/fabric/slots/replay_filter.h"
#include "models/fabric/slots/slot.h"
#include "models/tlm/resettable.h"
#include "obusim/block_params.h"

namespace obu {

/// The comparators behind SLOT_FINDINGS and SLOT_SILENCE. What follows from a finding is for firmware to say.
class Checker final : public Resettable {
public:
    struct Params {
        FreshnessLimits freshness;
        std::size_t replay_entries;
        /// Says which checks are switched on.
        FirmwareSettings firmware;
    };

    explicit Checker(const Params& params) : params_(params), seen_(params.replay_entries) {}

    /// The `finding` bits that the slot's results so far bear out.
    std::uint8_t findings(const Slot& slot) const;
    /// A check that is switched on finds nothing only because it has nothing to go by.
    bool lacks_evidence(const Slot& slot) const;
    /// Those of `rules` that reject a message.
    RuleSet enforced(RuleSet rules) const { return params_.firmware.enforced(rules); }
    /// Anything but New is a finding.
    ReplayFilter::Answer replay_answer(const Slot& slot) const;
    /// At its arrival; negative if it claims to be from the future, 0 if it claims no time.
    double age_s(const Slot& slot) const;
    /// From the signer's last message that passed to this one's arrival, if that is known.
    std::optional<SimTime> silence(const Slot& slot) const;
    /// The message has passed, so another with its digest is a replay.
    void remember(const Slot& slot, SimTime time);

    /// The replay filter survives: otherwise a reset would let every fresh message pass a second time.
    void reset() override { heard_ = {}; }

private:
    bool is_stale(const Slot& slot) const;

    Params params_;
    HeardTable heard_;
    ReplayFilter seen_;
};

}  // namespace obu
