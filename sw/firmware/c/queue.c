// The queue of received messages on which no work has begun.
#include "firmware.h"

struct list queue = EMPTY_LIST;

/// Under first come, first served no message overtakes another, which spares a search.
static bool policy_reorders;

void queue_add_first(slot_t slot) {
    policy_reorders = true;
    queue_put_back(slot);
}

void queue_add_last(slot_t slot) {
    notes[slot].rank = UINT8_MAX;
    list_append(&queue, slot);
}

void queue_add_by_rank(slot_t slot, uint8_t rank) {
    policy_reorders = true;
    slot_t previous = queue.last;
    while (previous != NO_SLOT && notes[previous].rank > rank) {
        previous = notes[previous].previous;
    }
    notes[slot].rank = rank;
    list_insert(&queue, previous, slot);
}

void queue_put_back(slot_t slot) {
    notes[slot].rank = 0;
    list_insert(&queue, NO_SLOT, slot);
}

static void drop(slot_t slot, enum obu_verdict verdict) {
    list_remove(&queue, slot);
    give_verdict(slot, verdict);
}

void queue_shed_excess(void) {
    if (queue.length > OBU->QUEUE_DEPTH) {
        drop(queue.last, VERDICT_QUEUE_FULL);
    }
}

/// A beacon that carries the certificate yields only to another such.
static slot_t find_older_beacon(slot_t slot) {
    if (slot_kind(slot) != KIND_SIGNED || slot_has(slot, FLAG_EVENT)) {
        return NO_SLOT;
    }
    const unsigned protecting = slot_has(slot, FLAG_CERTIFICATE) ? FLAG_EVENT : FLAG_EVENT | FLAG_CERTIFICATE;
    for (slot_t other = queue.first; other != NO_SLOT; other = notes[other].next) {
        if (other != slot && !slot_has(other, protecting) && have_same_signer(slot, other)) {
            return other;
        }
    }
    return NO_SLOT;
}

void queue_displace_older(slot_t slot) {
    const slot_t older = find_older_beacon(slot);
    if (older == NO_SLOT) {
        return;
    }
    // Where arrival decides the order, the newer beacon inherits the place, or a sender could wait for ever.
    const enum obu_queue_policy policy = OBU->QUEUE_POLICY;
    if (policy != POLICY_NEWEST && policy != POLICY_NEAREST) {
        list_remove(&queue, slot);
        list_insert(&queue, older, slot);
    }
    drop(older, VERDICT_TOO_OLD);
}

slot_t queue_find_overtaken(slot_t slot) {
    if (!policy_reorders && !has_option(OPTION_KEEP_NEWEST)) {
        return NO_SLOT;
    }
    for (slot_t other = queue.first; other != NO_SLOT; other = notes[other].next) {
        if (slot_has(other, FLAG_CERTIFICATE) && have_same_signer(slot, other)) {
            return other;
        }
    }
    return NO_SLOT;
}
