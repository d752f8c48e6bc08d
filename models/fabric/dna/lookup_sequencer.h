#pragma once

#include <functional>
#include <vector>

#include "models/fabric/dna/context.h"

namespace obu {

/// Finds out who signs a slot's message: from the cache, its certificate, or the key container.
class LookupSequencer {
public:
    /// `looked_up` is called after each lookup.
    LookupSequencer(const DnaContext& dna, std::function<void()> looked_up)
        : dna_(dna), looked_up_(std::move(looked_up)) {}

    void look_up(Slot& slot);
    void store(Slot& slot);
    void next_pseudonym();
    /// The slot has its verdict: it waits for no certificate, and checks none.
    void forget(Slot& slot);

private:
    void search(Slot& slot);
    void take_answer(Slot& slot, const cache_window::Answer& answer);
    void fetch_issuer(Slot& slot);
    void take_certificate(Slot& slot, const key_window::Issuer& issuer);
    void fetch_pseudonym(Slot& slot);
    void finish(Slot& slot, UnitStatus status);
    void abandon_claim(Slot& slot);
    void wake_waiting(HashedId8 signer);

    const DnaContext& dna_;
    std::function<void()> looked_up_;
    /// For a certificate that another slot has claimed.
    std::vector<Slot*> waiting_;
};

}  // namespace obu
