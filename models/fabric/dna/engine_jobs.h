#pragma once

#include "models/fabric/slots/slot.h"

// What each engine command takes from a slot, and what it leaves there.

namespace obu {

struct EngineOrder {
    EcJob job;
    Stage stage = Stage::Engine;
    bool is_assumed = false;
    bool uses_key = false;
    /// The key and the signature are of different curves, so there is nothing to compute.
    bool is_mismatched = false;
};

/// Throws FirmwareFault if the slot lacks an operand.
EngineOrder order_for(EngineCommand command, const Slot& slot);

/// The job has passed, and gave `numbers`.
void keep_result(EngineCommand command, const Point& numbers, Slot& slot);

}  // namespace obu
