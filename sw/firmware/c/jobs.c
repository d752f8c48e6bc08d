// A received message on its engine, which it keeps from the first job to the last that it can do:
//
//   known sender            verify
//   explicit certificate    check certificate, unpack key, store, verify
//   implicit certificate    unpack key, reconstruct key, verify, store
//   encrypted               unpack ephemeral, agree key; then the cipher, and one of the above
#include "firmware.h"

static void on_key_unpacked(engine_t engine, slot_t slot) {
    if (slot_has(slot, FLAG_IMPLICIT)) {
        start_job(engine, slot, ENGINE_RECONSTRUCT_KEY);
    } else {
        give_command(slot, COMMAND_STORE);
        start_job(engine, slot, ENGINE_VERIFY);
    }
}

static void on_verified(engine_t engine, slot_t slot) {
    release_engine(engine);
    // An implicit certificate has proved itself only now.
    if (slot_has(slot, FLAG_NEW_CERTIFICATE)) {
        give_command(slot, COMMAND_STORE);
    }
    // A copy may have passed on another engine meanwhile.
    if (!reject_on_findings(slot)) {
        finish(slot, slot_has(slot, FLAG_MULTI_HOP) ? VERDICT_PASS_AND_ROUTE : VERDICT_PASS);
    }
}

static void on_job_passed(engine_t engine, slot_t slot) {
    switch (notes[slot].job) {
        case ENGINE_VERIFY:
            on_verified(engine, slot);
            break;
        case ENGINE_CHECK_CERTIFICATE:
            if (slot_has(slot, FLAG_COMPRESSED)) {
                start_job(engine, slot, ENGINE_UNPACK_KEY);
            } else {
                on_key_unpacked(engine, slot);
            }
            break;
        case ENGINE_UNPACK_KEY:
            on_key_unpacked(engine, slot);
            break;
        case ENGINE_RECONSTRUCT_KEY:
            start_job(engine, slot, ENGINE_VERIFY);
            break;
        case ENGINE_UNPACK_EPHEMERAL:
            start_job(engine, slot, ENGINE_AGREE_KEY);
            break;
        case ENGINE_AGREE_KEY:
            release_engine(engine);
            give_command(slot, COMMAND_DECRYPT);
            break;
        case ENGINE_CHECK_AUTHORITY:
            start_job(engine, slot, ENGINE_UNPACK_AUTHORITY);
            break;
        case ENGINE_UNPACK_AUTHORITY:
            learn_authority(engine, slot);
            break;
        default:
            __builtin_trap();
    }
}

static enum obu_verdict verdict_for_failure(enum obu_engine_command job, enum obu_event_status status) {
    if (status == STATUS_UNSUPPORTED) {
        return VERDICT_UNSUPPORTED;
    }
    if (job == ENGINE_UNPACK_EPHEMERAL || job == ENGINE_AGREE_KEY) {
        return VERDICT_UNDECRYPTABLE;
    }
    return job == ENGINE_VERIFY ? VERDICT_BAD_SIGNATURE : VERDICT_BAD_CERTIFICATE;
}

void on_job_ended(engine_t engine, slot_t slot, enum obu_event_status status) {
    if (status == STATUS_OK) {
        on_job_passed(engine, slot);
    } else if (slot_has(slot, FLAG_OTHER_ENGINE)) {
        // Only another engine can do it, as when a certificate's issuer is on another curve than its key; or
        // only another can do the second half of it, under a hybrid scheme.
        release_engine(engine);
        want_engine(slot, notes[slot].job);
    } else if (slot_has(slot, FLAG_NEW_AUTHORITY)) {
        learn_authority(engine, slot);
    } else {
        release_engine(engine);
        finish(slot, verdict_for_failure(notes[slot].job, status));
    }
}
