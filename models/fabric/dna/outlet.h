#pragma once

#include "models/fabric/dna/context.h"

namespace obu {

/// Carries out verdicts. A slot stays taken until what it sends has left over the NoC.
class Outlet {
public:
    Outlet(const DnaContext& dna, Port& wide, Port& small) : dna_(dna), wide_(wide), small_(small) {}

    /// Throws FirmwareFault if the verdict is none, or not one for this slot.
    static Outcome outcome_of(VerdictCode code, const Slot& slot);
    void carry_out(VerdictCode code, Outcome outcome, Slot& slot);
    /// The notice takes no slot, so that a flood of drops cannot crowd out what would have been served.
    void notify(const SlotBank::Drop& drop);

private:
    Port::Done release(Slot& slot);
    void deliver(Slot& slot, std::uint64_t nodes);
    void notify(Slot& slot);
    void transmit(Slot& slot, bool attach_certificate);

    const DnaContext& dna_;
    Port& wide_;
    Port& small_;
};

}  // namespace obu
