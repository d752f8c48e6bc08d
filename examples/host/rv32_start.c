/* All that the application needs on a bare RV32 core, whose memory is loaded and zeroed already. */

#include "board_map.h"

/* The external interrupt is enabled in mie alone. So it ends a wfi, and enters no handler. */
__asm__(
    ".globl _start\n"
    "_start: la sp, __stack_top\n"
    "        li t0, 1 << 11\n"
    "        csrw mie, t0\n"
    "        call application\n"
    "1:      j 1b\n");

uint32_t board_read(uint32_t address) {
    return *(volatile uint32_t*)address;
}

void board_write(uint32_t address, uint32_t value) {
    *(volatile uint32_t*)address = value;
}

void board_wait_for_interrupt(void) {
    __asm__ volatile("wfi");
}
