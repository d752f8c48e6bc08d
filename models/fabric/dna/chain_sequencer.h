#pragma once

#include <functional>

#include "models/fabric/dna/context.h"
#include "models/fabric/slots/checker.h"

namespace obu {

/// The part of a lookup that applies the rules. It reads CAs from the key container, one at a time, and waits
/// for the cycles that lib/trust counts. There is one checker, at which slots take turns.
class ChainSequencer {
public:
    /// Ends the lookup.
    using Finish = std::function<void(Slot&, UnitStatus)>;

    ChainSequencer(const DnaContext& dna, const Checker& checker, double clock_mhz, Finish finish)
        : dna_(dna), checker_(checker), clock_(clock_mhz), finish_(std::move(finish)) {}

    /// For a certificate that missed the cache: holds it against each CA of its chain, and then concludes.
    void follow_chain(Slot& slot);
    /// Looks for a CA in the message that is worth learning, judges the message, and ends with `status`.
    void conclude(Slot& slot, UnitStatus status) { seek_offer(slot, status, 0); }
    /// Keeps the CA on offer if it has passed, and takes the lookup up again.
    void learn(Slot& slot);
    void reset() { free_at_ = {}; }

private:
    /// Null for a CA that is not known.
    using WithAuthority = std::function<void(const trust::Authority*)>;

    void fetch(const Slot& slot, HashedId8 id, WithAuthority then);
    void spend(Cycles cycles, std::function<void()> then);
    void take_issuer(Slot& slot, const trust::Authority* issuer);
    /// `below` is the CA that was checked last, with `depth` certificates under it.
    void climb(Slot& slot, const trust::Authority& below, unsigned depth, Cycles cycles);
    void seek_offer(Slot& slot, UnitStatus status, std::size_t index);
    void weigh(Slot& slot, UnitStatus status, std::size_t index, const trust::Authority& issuer);
    void judge(Slot& slot, UnitStatus status);
    void resume(Slot& slot);

    const DnaContext& dna_;
    const Checker& checker_;
    Clock clock_;
    Finish finish_;
    SimTime free_at_{};
};

}  // namespace obu
