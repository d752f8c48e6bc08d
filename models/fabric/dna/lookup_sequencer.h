#pragma once

#include <functional>
#include <vector>

#include "models/fabric/dna/chain_sequencer.h"
#include "models/fabric/dna/context.h"
#include "models/fabric/dna/revocation_sequencer.h"

namespace obu {

/// Finds out who signs a slot's message: from the cache, its certificate, or the key container.
class LookupSequencer {
public:
    /// `looked_up` is called after each lookup.
    LookupSequencer(const DnaContext& dna, const Checker& checker, RevocationSequencer& revocation,
                    double clock_mhz, std::function<void()> looked_up)
        : dna_(dna),
          chains_(dna, checker, clock_mhz, [this](Slot& slot, UnitStatus status) { finish(slot, status); }),
          revocation_(revocation),
          looked_up_(std::move(looked_up)) {}

    void look_up(Slot& slot);
    void store(Slot& slot);
    void learn(Slot& slot);
    void next_pseudonym();
    /// The slot has its verdict: it waits for no certificate, and checks none.
    void forget(Slot& slot);
    /// Ends a lookup that has passed through the RevocationSequencer.
    void conclude(Slot& slot, UnitStatus status);
    void reset();

private:
    void search(Slot& slot);
    void take_answer(Slot& slot, const cache_window::Answer& answer);
    void take_certificate(Slot& slot);
    void fetch_pseudonym(Slot& slot);
    void finish(Slot& slot, UnitStatus status);
    /// Whether another slot carries the unknown CA of this one's certificate.
    bool is_issuer_coming(const Slot& slot) const;
    void abandon_claim(Slot& slot);
    void wake_waiting(HashedId8 signer);
    void wake_issued_by(const Slot& carrier);
    template <typename Predicate>
    void wake(std::vector<Slot*>& slots, Predicate is_due);

    const DnaContext& dna_;
    const std::size_t answer_bytes_ = dna_.records.bytes<cache_window::Answer>();
    ChainSequencer chains_;
    RevocationSequencer& revocation_;
    std::function<void()> looked_up_;
    /// For a certificate that another slot has claimed.
    std::vector<Slot*> waiting_;
    /// For a CA that another slot carries.
    std::vector<Slot*> waiting_for_issuer_;
};

}  // namespace obu
