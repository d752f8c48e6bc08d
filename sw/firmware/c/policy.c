// The overload policy: which received messages wait, in what order, and for how long. To try another, change
// this file alone.
#include "firmware.h"

/// In tenths of a second. A sender at the least rate, 1 Hz, is silent for longer.
enum { JUST_HEARD = 8 };

/// Verify on demand: a beacon that claims to be beyond the relevant distance gets no work.
bool policy_is_irrelevant(slot_t slot) {
    const uint8_t distance = slot_distance(slot);
    return distance > OBU->RELEVANCE && distance != DISTANCE_UNKNOWN && !slot_has(slot, FLAG_EVENT);
}

/// A sender that has just been heard stands back, or the very nearest would take all the engine's time.
static uint8_t rank_by_distance(slot_t slot) {
    unsigned rank = slot_distance(slot);
    if (slot_silence(slot) < JUST_HEARD && !slot_has(slot, FLAG_EVENT)) {
        rank += OBU->REPEAT_PENALTY;
    }
    return rank < UINT8_MAX ? rank : UINT8_MAX;
}

void policy_enqueue(slot_t slot) {
    switch (OBU->QUEUE_POLICY) {
        case POLICY_NEWEST:
            queue_add_first(slot);
            break;
        case POLICY_NEAREST:
            queue_add_by_rank(slot, rank_by_distance(slot));
            break;
        case POLICY_EVENTS:
            queue_add_by_rank(slot, slot_has(slot, FLAG_EVENT) ? 0 : 1);
            break;
        default:
            queue_add_last(slot);
            break;
    }
}

bool policy_is_too_old(slot_t slot) {
    return slot_wait_ms(slot) > READ_WIDE(OBU->MAX_WAIT);
}
