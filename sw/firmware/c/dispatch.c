// Who gets an engine: own messages first, then received ones that are ready. A message leaves the queue only
// when an engine will be free for it, so that the policy chooses as late as it can.
#include "firmware.h"

unsigned active;

// The messages that need only an engine.
static struct list ready_own = EMPTY_LIST;
static struct list ready_received = EMPTY_LIST;

void want_engine(slot_t slot, enum obu_engine_command job) {
    notes[slot].job = job;
    list_append(&ready_received, slot);
}

void want_signature(slot_t slot) {
    notes[slot].job = ENGINE_SIGN;
    list_append(&ready_own, slot);
}

void start_job(engine_t engine, slot_t slot, enum obu_engine_command job) {
    notes[slot].job = job;
    command_engine(engine, slot, job);
}

static void hand_out(engine_t engine, struct list* list, slot_t slot) {
    claim_engine(engine, slot);
    command_engine(engine, slot, notes[slot].job);
    list_remove(list, slot);
}

static void start_signing(slot_t slot) {
    const engine_t reserved = OBU->SIGNING_ENGINE;
    if (reserved != NO_ENGINE) {
        if (engine_owner(reserved) == NO_SLOT) {
            hand_out(reserved, &ready_own, slot);
        }
        return;
    }
    const engine_t shared = fitting_engine(slot);
    if (shared != NO_ENGINE) {
        ++active;
        hand_out(shared, &ready_own, slot);
    }
}

/// In a mixed pool, a free engine that cannot take the first message may take a later one.
static void start_received(void) {
    slot_t slot = ready_received.first;
    while (slot != NO_SLOT && OBU->ENGINE_FREE != NO_ENGINE) {
        const slot_t next = notes[slot].next;
        const engine_t engine = fitting_engine(slot);
        if (engine != NO_ENGINE) {
            hand_out(engine, &ready_received, slot);
        }
        slot = next;
    }
}

void dispatch(void) {
    if (ready_own.first != NO_SLOT) {
        start_signing(ready_own.first);
    }
    for (;;) {
        start_received();
        if (queue.first == NO_SLOT || active >= OBU->ENGINE_COUNT + OBU->LOOKAHEAD) {
            return;
        }
        const slot_t slot = queue.first;
        list_remove(&queue, slot);
        ++active;
        begin_work(slot);
    }
}
