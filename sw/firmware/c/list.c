// Lists of slots, linked both ways through the slots' notes.
#include "firmware.h"

struct notes notes[NO_SLOT];

/// NO_SLOT stands for an end of the list.
static inline void join(struct list* list, slot_t previous, slot_t next) {
    if (previous == NO_SLOT) {
        list->first = next;
    } else {
        notes[previous].next = next;
    }
    if (next == NO_SLOT) {
        list->last = previous;
    } else {
        notes[next].previous = previous;
    }
}

void list_insert(struct list* list, slot_t previous, slot_t slot) {
    const slot_t next = previous == NO_SLOT ? list->first : notes[previous].next;
    join(list, previous, slot);
    join(list, slot, next);
    ++list->length;
}

void list_append(struct list* list, slot_t slot) {
    list_insert(list, list->last, slot);
}

void list_remove(struct list* list, slot_t slot) {
    join(list, notes[slot].previous, notes[slot].next);
    --list->length;
}
