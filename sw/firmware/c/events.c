// The event FIFO raises the interrupt. The handler moves the slot of each event one step on, and then hands
// out whatever engines are free. It never waits for a unit.
#include "firmware.h"

/// The events after which an engine may be free or wanted.
static void on_progress(unsigned unit, slot_t slot, enum obu_event_status status) {
    if (unit >= UNIT_ENGINE) {
        const engine_t engine = unit - UNIT_ENGINE;
        if (notes[slot].job == ENGINE_SIGN) {
            on_signed(engine, slot, status);
        } else {
            on_job_ended(engine, slot, status);
        }
    } else if (unit == UNIT_HASH) {
        if (slot_kind(slot) == KIND_OWN) {
            on_own_hash(slot);
        } else {
            on_hash(slot);
        }
    } else if (unit == UNIT_IPM) {
        on_request(slot, status);
    } else if (unit == UNIT_CIPHER) {
        on_decrypted(slot, status);
    }
}

/// It empties the FIFO, as each entry costs the saving of the registers.
__attribute__((interrupt)) void on_interrupt(void) {
    for (unsigned unit = OBU->EVENT_UNIT; unit != UNIT_NONE; unit = OBU->EVENT_UNIT) {
        const slot_t slot = OBU->EVENT_SLOT;
        const enum obu_event_status status = OBU->EVENT_STATUS;
        if (unit == UNIT_RADIO) {
            on_arrival(slot);
        } else if (unit == UNIT_CACHE) {
            on_lookup(slot, status);
        } else {
            on_progress(unit, slot, status);
            dispatch();
        }
    }
}
