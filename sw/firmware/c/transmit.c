// The vehicle's own messages: fetch the pseudonym, hash, sign, send.
#include "firmware.h"

void on_request(slot_t slot, enum obu_event_status status) {
    if (status == STATUS_CHANGE_PSEUDONYM) {
        OBU->COMMAND = COMMAND_NEXT_PSEUDONYM;
    } else {
        look_up_and_hash(slot);
    }
}

void on_own_hash(slot_t slot) {
    if (notes[slot].lookup == STATUS_OK) {
        want_signature(slot);
    } else {
        give_verdict(slot, VERDICT_SKIPPED);  // the key container holds no pseudonym
    }
}

void on_signed(engine_t engine, slot_t slot, enum obu_event_status status) {
    release_engine(engine);
    if (engine != OBU->SIGNING_ENGINE) {
        --active;
    }
    if (status != STATUS_OK && slot_has(slot, FLAG_OTHER_ENGINE)) {
        // The second half of a hybrid signature waits for its engine among the received messages.
        ++active;
        want_engine(slot, ENGINE_SIGN);
    } else if (status != STATUS_OK) {
        give_verdict(slot, VERDICT_SKIPPED);
    } else if (slot_has(slot, FLAG_CERTIFICATE)) {
        give_verdict(slot, VERDICT_SEND_WITH_CERTIFICATE);
    } else {
        give_verdict(slot, VERDICT_SEND_WITH_DIGEST);
    }
}
