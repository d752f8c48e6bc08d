// A received message, from its arrival until it is ready for an engine.
#include "firmware.h"

/// A kind on which no work is possible has the value of the verdict that it calls for.
static enum obu_verdict verdict_for_kind(enum obu_slot_kind kind) {
    return (enum obu_verdict)kind;
}

void on_arrival(slot_t slot) {
    const enum obu_slot_kind kind = slot_kind(slot);
    if (kind >= KIND_UNSECURED) {
        give_verdict(slot, verdict_for_kind(kind));
    } else if (policy_is_irrelevant(slot)) {
        give_verdict(slot, VERDICT_SKIPPED);
    } else {
        policy_enqueue(slot);
        if (has_option(OPTION_KEEP_NEWEST)) {
            queue_displace_older(slot);
        }
        dispatch();
        queue_shed_excess();  // only now is it clear that the message has to wait
    }
}

/// The two run side by side, and the lookup always ends first.
void look_up_and_hash(slot_t slot) {
    give_command(slot, COMMAND_LOOKUP);
    give_command(slot, COMMAND_HASH);
    notes[slot].phase = PHASE_LOOKING_UP;
}

static void begin_by_kind(slot_t slot) {
    const enum obu_slot_kind kind = slot_kind(slot);
    if (kind == KIND_SIGNED) {
        look_up_and_hash(slot);
    } else if (kind == KIND_ENCRYPTED) {
        want_engine(slot, slot_has(slot, FLAG_COMPRESSED) ? ENGINE_UNPACK_EPHEMERAL : ENGINE_AGREE_KEY);
    } else {
        finish(slot, verdict_for_kind(kind));  // it came out of the cipher
    }
}

void begin_work(slot_t slot) {
    if (policy_is_too_old(slot)) {
        finish(slot, VERDICT_TOO_OLD);
    } else {
        begin_by_kind(slot);
    }
}

void on_decrypted(slot_t slot, enum obu_event_status status) {
    if (status == STATUS_OK) {
        begin_by_kind(slot);
    } else {
        finish(slot, VERDICT_UNDECRYPTABLE);
    }
}

void on_lookup(slot_t slot, enum obu_event_status status) {
    const bool was_parked = notes[slot].phase == PHASE_PARKED;
    notes[slot].phase = PHASE_LOOKING_UP;
    notes[slot].lookup = status;
    if (was_parked) {
        queue_put_back(slot);
        dispatch();
    }
}

static void hash_certificate(slot_t slot) {
    if (!reject_on_findings(slot)) {
        give_command(slot, COMMAND_HASH_CERTIFICATE);
        notes[slot].phase = PHASE_HASHING_CERTIFICATE;
    }
}

static enum obu_engine_command first_job_on_certificate(slot_t slot) {
    if (!slot_has(slot, FLAG_IMPLICIT)) {
        return ENGINE_CHECK_CERTIFICATE;
    }
    return slot_has(slot, FLAG_COMPRESSED) ? ENGINE_UNPACK_KEY : ENGINE_RECONSTRUCT_KEY;
}

/// An explicit certificate can be taken on trust. An implicit one yields no key without its issuer's.
static void on_unknown_issuer(slot_t slot) {
    const bool yields_key = !slot_has(slot, FLAG_IMPLICIT) || has_option(OPTION_ASSUME_ALL);
    if (has_option(OPTION_ACCEPT_UNKNOWN_ISSUER) && yields_key) {
        hash_certificate(slot);
    } else {
        finish(slot, VERDICT_UNKNOWN_ISSUER);
    }
}

/// A digest may have overtaken its certificate. Both then go to the head of the queue, the certificate first.
static void on_unknown_signer(slot_t slot) {
    const slot_t overtaken = queue_find_overtaken(slot);
    if (overtaken == NO_SLOT) {
        give_command(slot, COMMAND_REQUEST_CERTIFICATE);
        finish(slot, VERDICT_UNKNOWN_SIGNER);
        return;
    }
    --active;
    queue_put_back(slot);
    list_remove(&queue, overtaken);
    queue_put_back(overtaken);
}

static void on_message_hashed(slot_t slot) {
    switch (notes[slot].lookup) {
        case STATUS_OK:
            if (!reject_on_findings(slot)) {
                want_engine(slot, ENGINE_VERIFY);
            }
            break;
        case STATUS_MISS:
            hash_certificate(slot);
            break;
        case STATUS_UNKNOWN_ISSUER:
            on_unknown_issuer(slot);
            break;
        case STATUS_PENDING:
            notes[slot].phase = PHASE_PARKED;
            --active;
            break;
        case STATUS_RETRY:  // the wait was over before the hash
            look_up_and_hash(slot);
            break;
        default:
            on_unknown_signer(slot);
            break;
    }
}

void on_hash(slot_t slot) {
    if (slot_has(slot, FLAG_NEW_AUTHORITY)) {
        on_hash_with_authority(slot);
    } else if (notes[slot].phase == PHASE_HASHING_CERTIFICATE) {
        want_engine(slot, first_job_on_certificate(slot));
    } else {
        on_message_hashed(slot);
    }
}
