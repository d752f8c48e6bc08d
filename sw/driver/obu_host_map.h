/* The host interface's map, as `obusim registers host-c` writes it. */
/* clang-format off */
#ifndef OBU_HOST_MAP_H
#define OBU_HOST_MAP_H

/* ---- Memories ---- */
/* Read and write. A command for each ring entry. */
#define OBU_HOST_COMMAND_RING 0x1000u
/* Read only. A completion for each ring entry. */
#define OBU_HOST_COMPLETION_RING 0x2000u
/* Read and write. The inputs and outputs of commands. */
#define OBU_HOST_DATA 0x10000u

/* ---- Registers ---- */
/* Read only. Always IDENTITY. */
#define OBU_HOST_REG_IDENTITY 0x00u
/* Read only. Always VERSION. */
#define OBU_HOST_REG_VERSION 0x04u
/* Read only. Of each ring: a power of two. */
#define OBU_HOST_REG_RING_ENTRIES 0x08u
/* Read only. The size of DATA. */
#define OBU_HOST_REG_DATA_BYTES 0x0Cu
/* A 1 in bit 0 resets the interface and the module. It reads 0. */
#define OBU_HOST_REG_RESET 0x10u
/* The events that stand. A written 1 clears EVENT_RESET or EVENT_BAD_INDEX. */
#define OBU_HOST_REG_EVENTS 0x14u
/* The events that raise the interrupt. At first, EVENT_RESET alone. */
#define OBU_HOST_REG_INTERRUPT_ENABLE 0x18u
/* The host counts here the commands that it has written. */
#define OBU_HOST_REG_COMMAND_TAIL 0x20u
/* Read only. Counts the commands that the interface has fetched. */
#define OBU_HOST_REG_COMMAND_HEAD 0x24u
/* Read only. Counts the completions that it has written. */
#define OBU_HOST_REG_COMPLETION_TAIL 0x28u
/* The host counts here the completions that it has read. */
#define OBU_HOST_REG_COMPLETION_HEAD 0x2Cu

/* ---- Constants ---- */
/* "OBUH" in ASCII. */
#define OBU_HOST_IDENTITY 0x4F425548u
/* Of this map. */
#define OBU_HOST_VERSION 0x01u
/* No ring is longer. */
#define OBU_HOST_MOST_RING_ENTRIES 0x40u
/* Of a command, and of a completion. */
#define OBU_HOST_DESCRIPTOR_BYTES 0x20u

/* ---- Events ---- */
/* The completion ring is not empty. */
#define OBU_HOST_EVENT_COMPLETION 0x01u
/* There was a reset. Until this is cleared, writes to the counters are ignored. */
#define OBU_HOST_EVENT_RESET 0x02u
/* A write that took a counter back, or past what its ring holds, was ignored. */
#define OBU_HOST_EVENT_BAD_INDEX 0x04u

/* ---- A command ---- */
/* What to do. */
#define OBU_HOST_COMMAND_OPCODE 0x00u
/* Bits that the opcode does not take must be 0. */
#define OBU_HOST_COMMAND_OPTIONS 0x04u
/* Any value. The completion repeats it. */
#define OBU_HOST_COMMAND_TAG 0x08u
/* Where the input begins, counted from DATA. */
#define OBU_HOST_COMMAND_INPUT 0x0Cu
/* Its length. */
#define OBU_HOST_COMMAND_INPUT_BYTES 0x10u
/* Where the output may go, counted from DATA. It may overlap the input. */
#define OBU_HOST_COMMAND_OUTPUT 0x14u
/* The room there. */
#define OBU_HOST_COMMAND_OUTPUT_BYTES 0x18u
/* Of a payload to sign. Otherwise 0. */
#define OBU_HOST_COMMAND_PSID 0x1Cu

/* ---- Opcodes ---- */
/* Input: a received IEEE 1609.2 message. Output: its payload, if it is verified. */
#define OBU_HOST_OP_VERIFY 0x01u
/* Input: a payload. Output: the signed message. */
#define OBU_HOST_OP_SIGN 0x02u
/* No input. It ends once the next pseudonym is in use. */
#define OBU_HOST_OP_CHANGE_PSEUDONYM 0x03u
/* Input: certificates and trust lists in OER, end to end. They replace all trust anchors. */
#define OBU_HOST_OP_LOAD_ANCHORS 0x04u
/* Input: signed revocation lists in OER, end to end. They replace all lists. */
#define OBU_HOST_OP_LOAD_LISTS 0x05u
/* Input: a Time64, in 8 bytes. The clock runs on from it. */
#define OBU_HOST_OP_SET_CLOCK 0x06u
/* Input: latitude and longitude in tenths of a microdegree, in 4 bytes each. With no input the position is unknown. */
#define OBU_HOST_OP_SET_POSITION 0x07u

/* ---- Options ---- */
/* VERIFY: it came under GeoNetworking, so ETSI's profile applies. */
#define OBU_HOST_OPTION_ETSI 0x01u
/* VERIFY: its network header announces no security. */
#define OBU_HOST_OPTION_NO_ENVELOPE 0x02u
/* SIGN: attach the certificate's digest, and not the certificate. */
#define OBU_HOST_OPTION_DIGEST 0x04u

/* ---- A completion ---- */
/* The command's. */
#define OBU_HOST_COMPLETION_TAG 0x00u
/* Whether the command was carried out. It is not the verdict. */
#define OBU_HOST_COMPLETION_STATUS 0x04u
/* The verdict on a message. */
#define OBU_HOST_COMPLETION_OUTCOME 0x08u
/* Remarks on the result. */
#define OBU_HOST_COMPLETION_FLAGS 0x0Cu
/* The output's whole length. */
#define OBU_HOST_COMPLETION_OUTPUT_BYTES 0x10u
/* Of a verified payload. */
#define OBU_HOST_COMPLETION_PSID 0x14u
/* The HashedId8 of a rejected message's signer, or of the new pseudonym. */
#define OBU_HOST_COMPLETION_ID_LOW 0x18u
/* Its upper half. */
#define OBU_HOST_COMPLETION_ID_HIGH 0x1Cu

/* ---- Statuses ---- */
/* The command was carried out. */
#define OBU_HOST_STATUS_DONE 0x01u
/* There is no such opcode. */
#define OBU_HOST_STATUS_BAD_OPCODE 0x02u
/* The opcode does not take an option or a PSID that is set. */
#define OBU_HOST_STATUS_BAD_OPTION 0x03u
/* The input or the room for the output does not lie within DATA. */
#define OBU_HOST_STATUS_BAD_RANGE 0x04u
/* The opcode takes no input of this length. */
#define OBU_HOST_STATUS_BAD_LENGTH 0x05u
/* The position is off the globe, or the clock is past 2 to the 62. */
#define OBU_HOST_STATUS_BAD_VALUE 0x06u
/* The message has its outcome, but the output did not fit and is lost. */
#define OBU_HOST_STATUS_OUTPUT_TOO_SMALL 0x07u
/* The anchors or lists are damaged, forged or too many, or there is no pseudonym. Nothing has changed. */
#define OBU_HOST_STATUS_REFUSED 0x08u
/* Only a driver gives this, for a command that a reset cut off. */
#define OBU_HOST_STATUS_RESET 0x09u

/* ---- Outcomes ---- */
/* The output is there. */
#define OBU_HOST_OUTCOME_VERIFIED 0x00u
/* The output is there. */
#define OBU_HOST_OUTCOME_SIGNED 0x01u
/* Rejected. */
#define OBU_HOST_OUTCOME_BAD_SIGNATURE 0x03u
/* Rejected. */
#define OBU_HOST_OUTCOME_BAD_CERTIFICATE 0x04u
/* Rejected. */
#define OBU_HOST_OUTCOME_UNKNOWN_SIGNER 0x05u
/* Rejected. */
#define OBU_HOST_OUTCOME_UNKNOWN_ISSUER 0x06u
/* Rejected. */
#define OBU_HOST_OUTCOME_EXPIRED 0x07u
/* Rejected. */
#define OBU_HOST_OUTCOME_STALE 0x08u
/* Rejected. */
#define OBU_HOST_OUTCOME_REPLAYED 0x09u
/* Rejected. */
#define OBU_HOST_OUTCOME_UNSECURED 0x0Au
/* Rejected. */
#define OBU_HOST_OUTCOME_UNSUPPORTED 0x0Bu
/* Rejected. */
#define OBU_HOST_OUTCOME_MALFORMED 0x0Cu
/* Rejected. */
#define OBU_HOST_OUTCOME_UNDECRYPTABLE 0x0Du
/* Rejected. */
#define OBU_HOST_OUTCOME_NOT_PERMITTED 0x0Eu
/* Rejected. */
#define OBU_HOST_OUTCOME_OUT_OF_REGION 0x0Fu
/* Rejected. */
#define OBU_HOST_OUTCOME_REVOKED 0x10u
/* Dropped. */
#define OBU_HOST_OUTCOME_QUEUE_FULL 0x11u
/* Dropped. */
#define OBU_HOST_OUTCOME_TOO_OLD 0x12u
/* Dropped. */
#define OBU_HOST_OUTCOME_SKIPPED 0x13u
/* Dropped. */
#define OBU_HOST_OUTCOME_TOO_LONG 0x15u
/* The command was about no message, or was not carried out. */
#define OBU_HOST_OUTCOME_NONE 0xFFu

/* ---- Flags ---- */
/* The verified message is multi-hop, so it is for Routing too. */
#define OBU_HOST_FLAG_ROUTE 0x01u
/* Its verification rests on a check that could not be made. */
#define OBU_HOST_FLAG_ASSUMED 0x02u
/* The lists are loaded, but a newer one is due, or one before a delta is missing. */
#define OBU_HOST_FLAG_OUTDATED 0x04u

#endif
