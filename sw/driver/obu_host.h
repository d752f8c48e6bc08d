/* A driver for the security module's host interface, in freestanding C99. It allocates nothing, calls no
 * library, never waits, and reaches the device only through the two functions of an obu_host_bus.
 *
 * Each command that is accepted gets exactly one result from obu_host_poll(), even across a reset. Calls for
 * one device must not overlap: if an interrupt handler polls, mask it during the others. */
#ifndef OBU_HOST_H
#define OBU_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "obu_host_map.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Aligned 32-bit accesses, at an offset from the device's base. They must reach it in the order of the
 * calls. A word's lowest byte is the one at the lowest address, so a big-endian host swaps them here. */
typedef struct {
    uint32_t (*read)(void* context, uint32_t offset);
    void (*write)(void* context, uint32_t offset, uint32_t value);
    void* context;
} obu_host_bus;

typedef enum {
    OBU_HOST_OK,
    /* There is no room now. Poll, and try again. */
    OBU_HOST_BUSY,
    /* The input will never fit the device's memory. */
    OBU_HOST_TOO_LONG,
    /* What answers is no host interface of this version. */
    OBU_HOST_NO_DEVICE
} obu_host_error;

typedef struct {
    uint32_t tag;
    uint32_t opcode;
    /* An OBU_HOST_STATUS_, and an OBU_HOST_OUTCOME_. Trust a message only if obu_host_is_verified(). */
    uint32_t status;
    uint32_t outcome;
    uint32_t flags;
    /* With OBU_HOST_STATUS_OUTPUT_TOO_SMALL, what it would have taken. */
    uint32_t output_bytes;
    uint32_t psid;
    /* The HashedId8 of a rejected message's signer, or of the new pseudonym. */
    uint64_t id;
} obu_host_result;

/* The driver's own. */
typedef struct {
    uint32_t tag;
    uint32_t serial;
    uint8_t opcode;
    uint8_t state;
} obu_host_job;

typedef struct {
    /* For the caller to read: the most that one command's input or output may have, loads aside. */
    uint32_t job_bytes;

    /* The driver's own. */
    obu_host_bus bus;
    uint32_t entries;
    uint32_t data_bytes;
    uint32_t command_tail;
    uint32_t completion_head;
    uint32_t next_serial;
    uint32_t open_jobs;
    uint32_t lost_jobs;
    bool is_loading;
    obu_host_job jobs[OBU_HOST_MOST_RING_ENTRIES];
} obu_host;

/* Resets the device, and enables its interrupt, which stays high until obu_host_poll() returns false. */
obu_host_error obu_host_open(obu_host* host, const obu_host_bus* bus);

/* Each of these copies its input to the device and returns. `tag` is the caller's, and comes back in the
 * result. `options` are OBU_HOST_OPTION_ bits. */
obu_host_error obu_host_verify(obu_host* host, uint32_t tag, const void* message, size_t bytes,
                               uint32_t options);
obu_host_error obu_host_sign(obu_host* host, uint32_t tag, uint32_t psid, const void* payload, size_t bytes,
                             uint32_t options);
obu_host_error obu_host_change_pseudonym(obu_host* host, uint32_t tag);
/* TAI microseconds since 2004. */
obu_host_error obu_host_set_clock(obu_host* host, uint32_t tag, uint64_t time64);
/* In tenths of a microdegree. */
obu_host_error obu_host_set_position(obu_host* host, uint32_t tag, int32_t latitude, int32_t longitude);
obu_host_error obu_host_forget_position(obu_host* host, uint32_t tag);
/* A load takes the device's whole memory: it is BUSY while any command is open, and others are while it is.
 */
obu_host_error obu_host_load_anchors(obu_host* host, uint32_t tag, const void* oer, size_t bytes);
obu_host_error obu_host_load_lists(obu_host* host, uint32_t tag, const void* oer, size_t bytes);

/* Gives the next result, and copies its output; false if there is none. Results come in any order. After a
 * reset, the commands that it cut off come first, oldest first, with OBU_HOST_STATUS_RESET. */
bool obu_host_poll(obu_host* host, obu_host_result* result, void* output, size_t room);

/* For a device that no longer answers. Poll afterwards. */
void obu_host_reset(obu_host* host);

static inline bool obu_host_is_verified(const obu_host_result* result) {
    return result->status == OBU_HOST_STATUS_DONE && result->outcome == OBU_HOST_OUTCOME_VERIFIED;
}

#ifdef __cplusplus
}
#endif

#endif
