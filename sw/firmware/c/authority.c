// A message that carries a CA which the OBU could learn. That comes first, as the signer may depend on it:
//
//   hash, check, unpack key, learn; then the lookup ends anew, perhaps with the next CA
#include "firmware.h"

void on_hash_with_authority(slot_t slot) {
    if (notes[slot].phase == PHASE_HASHING_AUTHORITY) {
        want_engine(slot, ENGINE_CHECK_AUTHORITY);
    } else if (!reject_on_findings(slot)) {  // a message that will fail anyway gets no engine
        give_command(slot, COMMAND_HASH_AUTHORITY);
        notes[slot].phase = PHASE_HASHING_AUTHORITY;
    }
}

/// Also after a job that failed: the CA is then passed over, and the message is judged without it.
void learn_authority(engine_t engine, slot_t slot) {
    release_engine(engine);
    give_command(slot, COMMAND_LEARN);
    give_command(slot, COMMAND_HASH);
}
