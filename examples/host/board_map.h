/* The board as its software sees it. */
#ifndef BOARD_MAP_H
#define BOARD_MAP_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BOARD_MODEM = 0x50000000, BOARD_SECURITY = 0x60000000 };

/* The modem stands for all the rest of the vehicle. It offers one item at a time, and takes the results. */
enum {
    MODEM_KIND = 0x00,
    MODEM_ID = 0x04,
    MODEM_OPTIONS = 0x08,
    MODEM_PSID = 0x0C,
    MODEM_BYTES = 0x10,
    /* A write takes the item away. */
    MODEM_NEXT = 0x14,
    /* With a 1 here, an item raises the interrupt. */
    MODEM_INTERRUPT_ENABLE = 0x18,
    MODEM_POWER_OFF = 0x1C,
    MODEM_RESULT_KIND = 0x20,
    MODEM_RESULT_ID = 0x24,
    MODEM_RESULT_ATTEMPTS = 0x28,
    MODEM_RESULT_BYTES = 0x2C,
    MODEM_RESULT_STATUS = 0x30,
    /* A write prints the result. */
    MODEM_RESULT_OUTCOME = 0x34,
    MODEM_DATA = 0x100
};

enum { ITEM_NONE, ITEM_RECEIVED, ITEM_OWN, ITEM_CHANGE_PSEUDONYM, ITEM_CLOCK, ITEM_POSITION, ITEM_END };

/* Each host has its own of these three. */
uint32_t board_read(uint32_t address);
void board_write(uint32_t address, uint32_t value);
void board_wait_for_interrupt(void);

void application(void);

#ifdef __cplusplus
}
#endif

#endif
