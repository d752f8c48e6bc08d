// The security module's register map, as `obusim registers` writes it.
// Write `OBU->VERDICT = VERDICT_PASS`. Every access is one byte wide, and byte 0 of a wider register is the
// least significant. The numbers in the comments are hex.
// clang-format off
#ifndef OBU_REGISTERS_H
#define OBU_REGISTERS_H

#include <stdint.h>

#ifndef OBU_BASE
#define OBU_BASE 0x40000000u
#endif
#define OBU ((struct obu_registers *)OBU_BASE)

struct obu_registers {
    const uint8_t unmapped_00[1];
    // 0x01 (write) Sets the DNA controller to work on the selected slot. Slots take turns at a unit by themselves.
    volatile uint8_t COMMAND;
    // 0x02 (write) Starts a job of the selected engine on the selected slot.
    volatile uint8_t ENGINE_COMMAND;
    // 0x03 (write) Ends the selected slot, which firmware must not touch again. Rejections, 10 to 1D, are multicast to IPM and Routing.
    volatile uint8_t VERDICT;
    // 0x04 (write) Any value: sleep until the FIFO holds an event, with interrupts enabled or not.
    volatile uint8_t WAIT;
    // 0x05 (write) A character. Each line appears on standard error with its time.
    volatile uint8_t CONSOLE;
    // 0x06 (write) A byte, which the console shows as two hex digits.
    volatile uint8_t CONSOLE_HEX;
    // 0x07 (write) Ends the run. Any value but TEST_PASSED fails it, and is shown.
    volatile uint8_t TEST_END;
    // 0x08 (read, write) The slot that the window shows, and to which commands and verdicts apply.
    volatile uint8_t SLOT_SELECT;
    // 0x09 (read, write) The engine that the window shows.
    volatile uint8_t ENGINE_SELECT;
    // 0x0A (read, write) The slot for which firmware keeps the engine, or NO_SLOT. Only ENGINE_FREE and ENGINE_FIT heed it.
    volatile uint8_t ENGINE_OWNER;
    const uint8_t unmapped_0B[1];
    // 0x0C (read, write) A byte for firmware's own use, like the next three. All are 00 on arrival.
    volatile uint8_t SLOT_STATE;
    // 0x0D (read, write) The shipped firmware's sort key.
    volatile uint8_t SLOT_RANK;
    // 0x0E (read, write) The shipped firmware's link to the next slot of a list.
    volatile uint8_t SLOT_NEXT;
    // 0x0F (read, write) The shipped firmware's link to the slot before.
    volatile uint8_t SLOT_PREVIOUS;
    // 0x10 (read) Reading takes the oldest event out of the FIFO, and gives the unit that posted it.
    const volatile uint8_t EVENT_UNIT;
    // 0x11 (read) The slot of the event last taken.
    const volatile uint8_t EVENT_SLOT;
    // 0x12 (read) The status of the event last taken.
    const volatile uint8_t EVENT_STATUS;
    // 0x13 (read) The events in the FIFO, which holds 4096; at most FF. The interrupt is high while there is one.
    const volatile uint8_t EVENT_COUNT;
    const uint8_t unmapped_14[12];
    // 0x20 (read) What the slot holds. From KIND_UNSECURED on, the value is also the verdict of that name.
    const volatile uint8_t SLOT_KIND;
    // 0x21 (read) What the parser and the lookup found.
    const volatile uint8_t SLOT_FLAGS;
    // 0x22 (read) The distance that the sender claims, in steps of 2 m, rounded up, at most FE.
    const volatile uint8_t SLOT_DISTANCE;
    // 0x23 (read) What speaks against the message. Read it once lookup and hash have ended.
    const volatile uint8_t SLOT_FINDINGS;
    // 0x24 (read) The curve of the signature or the ephemeral key. Schemes other than ECDSA take the numbers after these.
    const volatile uint8_t SLOT_CURVE;
    // 0x25 (read) The work that is under way on the slot.
    const volatile uint8_t SLOT_BUSY;
    // 0x26 (read) Milliseconds since the message arrived, rounded up, at most FFFF. Reading byte 0 latches byte 1.
    const volatile uint8_t SLOT_WAIT[2];
    // 0x28 (read) The message's PSID.
    const volatile uint8_t SLOT_PSID[4];
    // 0x2C (read) Milliseconds from the time that the message claims to its arrival, from 0 to FFFF.
    const volatile uint8_t SLOT_AGE[2];
    // 0x2E (read) The status with which the slot's lookup ended, for firmware that polls.
    const volatile uint8_t SLOT_LOOKUP;
    // 0x2F (read) Tenths of a second from the signer's last message that passed to this one's arrival; FF if more, or not known.
    const volatile uint8_t SLOT_SILENCE;
    // 0x30 (read) The signer's HashedId8.
    const volatile uint8_t SLOT_SIGNER[8];
    const uint8_t unmapped_38[8];
    // 0x40 (read) The first engine that has no owner, the signing engine aside.
    const volatile uint8_t ENGINE_FREE;
    // 0x41 (read) 01 while the engine has a job, else 00.
    const volatile uint8_t ENGINE_BUSY;
    // 0x42 (read) The status with which its last job ended.
    const volatile uint8_t ENGINE_RESULT;
    // 0x43 (read) As ENGINE_FREE, among the engines that can do the selected slot's next job; among all if none can.
    const volatile uint8_t ENGINE_FIT;
    const uint8_t unmapped_44[11];
    // 0x4F (read) queue.repeat_penalty_m in the steps of SLOT_DISTANCE, rounded up.
    const volatile uint8_t REPEAT_PENALTY;
    // 0x50 (read) The edition of this map.
    const volatile uint8_t MAP_VERSION;
    // 0x51 (read) Slots are numbered from 00 to one less than this.
    const volatile uint8_t SLOT_COUNT;
    // 0x52 (read) Engines, the signing engine aside. A pipelined one counts once for each job that it can hold.
    const volatile uint8_t ENGINE_COUNT;
    // 0x53 (read) The number of the engine that is kept for signing, or NO_ENGINE.
    const volatile uint8_t SIGNING_ENGINE;
    // 0x54 (read) queue.depth
    const volatile uint8_t QUEUE_DEPTH;
    // 0x55 (read) queue.policy
    const volatile uint8_t QUEUE_POLICY;
    // 0x56 (read) queue.lookahead
    const volatile uint8_t LOOKAHEAD;
    // 0x57 (read) queue.relevance_m in the steps of SLOT_DISTANCE, rounded up; FF if everything is relevant.
    const volatile uint8_t RELEVANCE;
    // 0x58 (read) queue.max_wait_ms; FFFF if there is no limit.
    const volatile uint8_t MAX_WAIT[2];
    // 0x5A (read) Switches.
    const volatile uint8_t OPTIONS;
    // 0x5B (read) security.checks, as the bits of SLOT_FINDINGS that are to count. FINDING_BAD_CERTIFICATE and FINDING_REVOKED always do.
    const volatile uint8_t CHECKS;
    // 0x5C (read) controller.user0 to controller.user3, for your own firmware.
    const volatile uint8_t USER[4];
    // 0x60 (read) Microseconds since reset. Reading byte 0 latches the others.
    const volatile uint8_t TIMER[4];
    // 0x64 (read, write) Milliseconds between UNIT_TIMER events, or 0 for none. Writing byte 1 starts the period.
    volatile uint8_t TIMER_PERIOD[2];
};

// The values of EVENT_UNIT.
enum obu_event_unit {
    UNIT_NONE = 0x00,  // the FIFO is empty
    UNIT_RADIO = 0x01,  // a frame is in the slot
    UNIT_CACHE = 0x02,  // a lookup has ended, or is worth repeating
    UNIT_HASH = 0x03,  // a hash has ended; the slot's lookup always ends before it
    UNIT_CIPHER = 0x04,  // a decryption has ended
    UNIT_IPM = 0x05,  // an own message is in the slot, or the IPM wants a new pseudonym
    UNIT_TIMER = 0x06,  // TIMER_PERIOD has passed
    UNIT_ENGINE = 0x80,  // plus the engine's number: its job has ended
};

// The values of EVENT_SLOT.
enum obu_event_slot {
    NO_SLOT = 0xFF,  // the event concerns no message
};

// The values of EVENT_STATUS.
enum obu_event_status {
    STATUS_OK = 0x00,  // done; of a lookup, a hit
    STATUS_FAILED = 0x01,  // a wrong signature or tag, or a point off the curve
    STATUS_UNSUPPORTED = 0x02,  // the engine lacks the curve
    STATUS_MISS = 0x03,  // the attached certificate is new, and its issuer known
    STATUS_UNKNOWN_SIGNER = 0x04,  // only a digest came, and it is not in the cache
    STATUS_UNKNOWN_ISSUER = 0x05,  // the attached certificate is new, and so is its issuer
    STATUS_PENDING = 0x06,  // another slot is checking this certificate, or its period's linkage values are being made; STATUS_RETRY will follow
    STATUS_RETRY = 0x07,  // that check has ended, one way or the other
    STATUS_CHANGE_PSEUDONYM = 0x08,  // the IPM wants a new pseudonym
    STATUS_HALFWAY = 0x09,  // one half of a hybrid's job has passed; the same command, on the engine that ENGINE_FIT names, does the other
};

// The values of SLOT_KIND.
enum obu_slot_kind {
    KIND_SIGNED = 0x01,  // signed data
    KIND_ENCRYPTED = 0x02,  // data encrypted for this OBU
    KIND_OWN = 0x03,  // a message to sign
    KIND_UNSECURED = 0x17,  // a frame with no signature
    KIND_UNSUPPORTED = 0x18,  // another format, hash or curve than this OBU has
    KIND_MALFORMED = 0x19,  // bytes that do not parse
    KIND_UNDECRYPTABLE = 0x1A,  // data encrypted for someone else
};

// The bits of SLOT_FLAGS.
enum obu_slot_flags {
    FLAG_CERTIFICATE = 0x01,  // a certificate is attached; of an own message, the IPM or a neighbour asks for one
    FLAG_IMPLICIT = 0x02,  // the attached certificate is implicit
    FLAG_COMPRESSED = 0x04,  // its point, or the ephemeral key, is compressed
    FLAG_NEW_CERTIFICATE = 0x08,  // it missed the cache and is not stored yet
    FLAG_EVENT = 0x10,  // a DENM, or any multi-hop message
    FLAG_MULTI_HOP = 0x20,  // the GeoNetworking header asks for forwarding
    FLAG_OTHER_ENGINE = 0x40,  // the last job ended halfway or as unsupported, and another engine of the pool can do it
    FLAG_NEW_AUTHORITY = 0x80,  // the message carries an unknown CA whose issuer is known, and that breaks no rule
};

// The values of SLOT_DISTANCE.
enum obu_slot_distance {
    DISTANCE_UNKNOWN = 0xFF,  // the sender's position, or the vehicle's own, is not known
};

// The bits of SLOT_FINDINGS.
enum obu_slot_findings {
    FINDING_EXPIRED = 0x01,  // it breaks a rule of the check validity: one of times, or of regions
    FINDING_NOT_PERMITTED = 0x02,  // it breaks a rule of the check permissions
    FINDING_STALE = 0x04,  // too old when it arrived, or from the future
    FINDING_REPLAYED = 0x08,  // a message with the same digest has passed, or the filter has forgotten messages as old
    FINDING_OUT_OF_REGION = 0x10,  // made outside its region, or a region reaches beyond its issuer's; FINDING_EXPIRED comes with it
    FINDING_REVOKED = 0x20,  // its certificate, or a CA above it, is revoked, or the lookup is pending for the list. FINDING_NOT_PERMITTED comes with it, and every engine job fails
    FINDING_BAD_CERTIFICATE = 0x40,  // a certificate of its chain is invalid in itself; FINDING_NOT_PERMITTED comes with it
};

// The values of SLOT_CURVE.
enum obu_slot_curve {
    CURVE_P256 = 0x00,  // NIST P-256
    CURVE_P224 = 0x01,  // NIST P-224
    CURVE_BRAINPOOLP256R1 = 0x02,  // brainpoolP256r1
    CURVE_SECP256K1 = 0x03,  // secp256k1
    CURVE_SM2 = 0x04,  // the SM2 curve
    CURVE_C2TNB191V1 = 0x05,  // c2tnb191v1
    CURVE_P384 = 0x06,  // NIST P-384
    CURVE_BRAINPOOLP384R1 = 0x07,  // brainpoolP384r1
};

// The bits of SLOT_BUSY.
enum obu_slot_busy {
    BUSY_LOOKUP = 0x01,  // a lookup
    BUSY_HASH = 0x02,  // a hash
    BUSY_ENGINE = 0x04,  // an engine's job
    BUSY_CIPHER = 0x08,  // a decryption
};

// The values of COMMAND.
enum obu_command {
    COMMAND_LOOKUP = 0x01,  // search the cache; for an own message, fetch the present pseudonym
    COMMAND_HASH = 0x02,  // form the digest; may follow COMMAND_LOOKUP at once, and runs beside it
    COMMAND_HASH_CERTIFICATE = 0x03,  // form a new certificate's digest
    COMMAND_STORE = 0x04,  // put the new certificate into the cache; no event follows
    COMMAND_REQUEST_CERTIFICATE = 0x07,  // have the next own CAM ask for this CAM's signer, and carry the own certificate; no event follows
    COMMAND_DECRYPT = 0x05,  // replace an encrypted message by its content, and parse that
    COMMAND_NEXT_PSEUDONYM = 0x06,  // change the pseudonym; needs no slot, and no event follows
    COMMAND_HASH_AUTHORITY = 0x08,  // form the digest of the CA of FLAG_NEW_AUTHORITY
    COMMAND_LEARN = 0x09,  // keep that CA if it was checked and unpacked, and take up the lookup again, which ends anew
};

// The values of VERDICT.
enum obu_verdict {
    VERDICT_PASS = 0x01,  // hand the payload to the IPM
    VERDICT_PASS_AND_ROUTE = 0x02,  // hand it to the IPM and Routing
    VERDICT_SEND_WITH_CERTIFICATE = 0x03,  // send an own, signed message
    VERDICT_SEND_WITH_DIGEST = 0x04,  // the same, with only the certificate's id
    VERDICT_BAD_SIGNATURE = 0x10,  // reject
    VERDICT_BAD_CERTIFICATE = 0x11,  // reject
    VERDICT_UNKNOWN_SIGNER = 0x12,  // reject
    VERDICT_UNKNOWN_ISSUER = 0x13,  // reject
    VERDICT_EXPIRED = 0x14,  // reject
    VERDICT_STALE = 0x15,  // reject
    VERDICT_REPLAYED = 0x16,  // reject
    VERDICT_UNSECURED = 0x17,  // reject
    VERDICT_UNSUPPORTED = 0x18,  // reject
    VERDICT_MALFORMED = 0x19,  // reject
    VERDICT_UNDECRYPTABLE = 0x1A,  // reject
    VERDICT_NOT_PERMITTED = 0x1B,  // reject
    VERDICT_OUT_OF_REGION = 0x1C,  // reject
    VERDICT_REVOKED = 0x1D,  // reject
    VERDICT_QUEUE_FULL = 0x20,  // drop
    VERDICT_TOO_OLD = 0x21,  // drop
    VERDICT_SKIPPED = 0x22,  // drop
};

// The values of ENGINE_COMMAND.
enum obu_engine_command {
    ENGINE_VERIFY = 0x10,  // verify the message's signature
    ENGINE_CHECK_CERTIFICATE = 0x11,  // verify an explicit certificate's; with an unknown issuer, charged and assumed
    ENGINE_UNPACK_KEY = 0x12,  // decompress a new certificate's point
    ENGINE_RECONSTRUCT_KEY = 0x13,  // compute an implicit certificate's key
    ENGINE_SIGN = 0x14,  // sign an own message, with a nonce from the PRNG
    ENGINE_UNPACK_EPHEMERAL = 0x15,  // decompress an encrypted message's ephemeral key
    ENGINE_AGREE_KEY = 0x16,  // compute its shared secret
    ENGINE_CHECK_AUTHORITY = 0x17,  // verify the signature on the CA of FLAG_NEW_AUTHORITY
    ENGINE_UNPACK_AUTHORITY = 0x18,  // decompress that CA's point; ends at once if it came whole
};

// The values of ENGINE_FREE.
enum obu_engine_free {
    NO_ENGINE = 0xFF,  // there is none
};

// The values of QUEUE_POLICY.
enum obu_queue_policy {
    POLICY_FIFO = 0x00,  // first come, first served
    POLICY_NEWEST = 0x01,  // newest first
    POLICY_NEAREST = 0x02,  // nearest first
    POLICY_EVENTS = 0x03,  // events before beacons
};

// The bits of OPTIONS.
enum obu_options {
    OPTION_KEEP_NEWEST = 0x01,  // queue.keep_newest
    OPTION_ACCEPT_UNKNOWN_ISSUER = 0x02,  // security.unknown_issuer accepts in this run
    OPTION_ASSUME_ALL = 0x04,  // simulation only: a capture under run.crypto none, where every job passes
};

// The values of TEST_END.
enum obu_test_end {
    TEST_PASSED = 0x00,  // the test has passed
};

#endif
