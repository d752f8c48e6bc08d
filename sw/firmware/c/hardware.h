// The hardware, as functions. The register set shows one slot and one engine at a time. Each function here
// selects its own, so no caller has to know which is selected.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "obu_registers.h"

/// The number of the slot that holds a message, or NO_SLOT.
typedef uint8_t slot_t;
/// The number of an engine, or NO_ENGINE.
typedef uint8_t engine_t;

static inline void enable_interrupts(void) {
    const uint32_t mstatus_mie = 1U << 3;
    __asm__ volatile("csrs mstatus, %0" : : "r"(mstatus_mie) : "memory");
}

static inline void wait_for_interrupt(void) {
    __asm__ volatile("wfi" : : : "memory");
}

/// Reads a register of up to four bytes. Byte 0 comes first, as it latches the others.
static inline uint32_t read_wide(const volatile uint8_t* bytes, unsigned count) {
    uint32_t value = 0;
    for (unsigned byte = 0; byte < count; ++byte) {
        value |= (uint32_t)bytes[byte] << (8 * byte);
    }
    return value;
}
#define READ_WIDE(reg) read_wide(reg, sizeof(reg))

static inline bool has_option(enum obu_options option) {
    return (OBU->OPTIONS & option) != 0;
}

static inline enum obu_slot_kind slot_kind(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return OBU->SLOT_KIND;
}

/// Whether any of these FLAG_ bits is set.
static inline bool slot_has(slot_t slot, unsigned flags) {
    OBU->SLOT_SELECT = slot;
    return (OBU->SLOT_FLAGS & flags) != 0;
}

/// The FINDING_ bits of the checks that are switched on.
static inline unsigned slot_findings(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return OBU->SLOT_FINDINGS & OBU->CHECKS;
}

/// In steps of 2 m, or DISTANCE_UNKNOWN.
static inline uint8_t slot_distance(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return OBU->SLOT_DISTANCE;
}

/// Tenths of a second since the signer's last message that passed; 255 if more, or not known.
static inline uint8_t slot_silence(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return OBU->SLOT_SILENCE;
}

static inline uint32_t slot_psid(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return READ_WIDE(OBU->SLOT_PSID);
}

static inline uint32_t slot_wait_ms(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return READ_WIDE(OBU->SLOT_WAIT);
}

static inline bool have_same_signer(slot_t slot, slot_t other) {
    for (unsigned byte = 0; byte < sizeof(OBU->SLOT_SIGNER); ++byte) {
        OBU->SLOT_SELECT = slot;
        const uint8_t own = OBU->SLOT_SIGNER[byte];
        OBU->SLOT_SELECT = other;
        if (OBU->SLOT_SIGNER[byte] != own) {
            return false;
        }
    }
    return true;
}

static inline void give_command(slot_t slot, enum obu_command command) {
    OBU->SLOT_SELECT = slot;
    OBU->COMMAND = command;
}

/// A shared engine that has no owner and can do the slot's next job, or NO_ENGINE.
static inline engine_t fitting_engine(slot_t slot) {
    OBU->SLOT_SELECT = slot;
    return OBU->ENGINE_FIT;
}

static inline slot_t engine_owner(engine_t engine) {
    OBU->ENGINE_SELECT = engine;
    return OBU->ENGINE_OWNER;
}

static inline void claim_engine(engine_t engine, slot_t owner) {
    OBU->ENGINE_SELECT = engine;
    OBU->ENGINE_OWNER = owner;
}

static inline void release_engine(engine_t engine) {
    claim_engine(engine, NO_SLOT);
}

static inline void command_engine(engine_t engine, slot_t slot, enum obu_engine_command job) {
    OBU->SLOT_SELECT = slot;
    OBU->ENGINE_SELECT = engine;
    OBU->ENGINE_COMMAND = job;
}
