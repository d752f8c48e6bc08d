// What the firmware's files know of each other. All of it but main() runs in the interrupt handler, so no
// variable needs a lock.
//
//   arrival -> queue -> lookup and hash -> list for an engine -> engine jobs -> verdict
#pragma once

#include "hardware.h"

/// What the next event of the hash unit, or of the cache, means for a slot.
enum phase {
    PHASE_LOOKING_UP,
    /// Until another slot has checked its certificate.
    PHASE_PARKED,
    PHASE_HASHING_CERTIFICATE,
    PHASE_HASHING_AUTHORITY,
};

/// What the firmware remembers of the message in a slot.
struct notes {
    /// Its neighbours in the one list that it may be in.
    slot_t previous;
    slot_t next;
    /// In the queue, the lowest rank goes first.
    uint8_t rank;
    enum phase phase;
    /// How its last lookup ended.
    enum obu_event_status lookup;
    /// The engine job that is due or running.
    enum obu_engine_command job;
};

// list.c: lists of slots, linked through their notes.

/// By slot. Every number but NO_SLOT may be one.
extern struct notes notes[NO_SLOT];

struct list {
    slot_t first;
    slot_t last;
    uint8_t length;
};
#define EMPTY_LIST {NO_SLOT, NO_SLOT, 0}

/// Puts the slot behind `previous`, or first if that is NO_SLOT.
void list_insert(struct list* list, slot_t previous, slot_t slot);
void list_append(struct list* list, slot_t slot);
void list_remove(struct list* list, slot_t slot);

// policy.c: which received messages wait, in what order, and for how long.

/// Asked on arrival. An irrelevant message is dropped.
bool policy_is_irrelevant(slot_t slot);
/// Calls one of the three queue_add functions.
void policy_enqueue(slot_t slot);
/// Asked when the message's turn has come. One that is too old is dropped.
bool policy_is_too_old(slot_t slot);

// queue.c: received messages on which no work has begun. The first is served next, and the last is shed.

extern struct list queue;

void queue_add_first(slot_t slot);
void queue_add_last(slot_t slot);
/// Behind all messages of this rank or a lower one.
void queue_add_by_rank(slot_t slot, uint8_t rank);
/// Makes a message that has had its turn the next again.
void queue_put_back(slot_t slot);
/// Drops a waiting beacon that the newer one in this slot makes needless.
void queue_displace_older(slot_t slot);
/// A waiting message that has the certificate which this one lacks, and was overtaken by it; or NO_SLOT.
slot_t queue_find_overtaken(slot_t slot);
/// Drops the last message if the queue is longer than it may be.
void queue_shed_excess(void);

// dispatch.c: who gets an engine.

/// The messages that hold a shared engine or are on their way to one.
extern unsigned active;

/// Lists an active message for an engine, with its first job there.
void want_engine(slot_t slot, enum obu_engine_command job);
/// Lists an own message for an engine.
void want_signature(slot_t slot);
/// Starts a job on an engine that the slot owns.
void start_job(engine_t engine, slot_t slot, enum obu_engine_command job);
/// Starts all that can be started.
void dispatch(void);

// receive.c: a received message, from its arrival until it is ready for an engine.

void on_arrival(slot_t slot);
/// The message has just left the queue.
void begin_work(slot_t slot);
void look_up_and_hash(slot_t slot);
void on_lookup(slot_t slot, enum obu_event_status status);
void on_hash(slot_t slot);
void on_decrypted(slot_t slot, enum obu_event_status status);

// jobs.c: a received message on its engine.

void on_job_ended(engine_t engine, slot_t slot, enum obu_event_status status);

// authority.c: learning a CA that a message carries.

void on_hash_with_authority(slot_t slot);
void learn_authority(engine_t engine, slot_t slot);

// transmit.c: the vehicle's own messages.

void on_request(slot_t slot, enum obu_event_status status);
void on_own_hash(slot_t slot);
void on_signed(engine_t engine, slot_t slot, enum obu_event_status status);

// verdict.c: the end of every message.

/// The slot must not be touched afterwards.
void give_verdict(slot_t slot, enum obu_verdict verdict);
/// The same for an active message.
void finish(slot_t slot, enum obu_verdict verdict);
/// Finishes an active message if one of the checks that are switched on finds fault, and says whether it did.
bool reject_on_findings(slot_t slot);
