#pragma once

#include "models/fabric/slots/slot.h"
#include "obusim/events.h"

// What each engine command takes from a slot, and what it leaves there.

namespace obu {

struct EngineOrder {
    Job job;
    Stage stage = Stage::Engine;
    bool is_assumed = false;
    /// The key and the signature are of different schemes, so there is nothing to compute.
    bool is_mismatched = false;
    /// The key to unpack came whole, and is its own result.
    bool is_needless = false;
};

/// Throws FirmwareFault if the slot lacks an operand.
EngineOrder order_for(EngineCommand command, const Slot& slot);

/// For the job that the slot is most likely to need next. Nothing if it needs no engine.
std::optional<Ability> next_ability(const Slot& slot);

/// The job has passed, and gave `output`.
void keep_result(EngineCommand command, const Blob& output, Slot& slot);

}  // namespace obu
