// After start.S, the firmware only sleeps. Its work is done in the interrupt handler, in events.c.
#include "firmware.h"

int main(void) {
    enable_interrupts();
    for (;;) {
        wait_for_interrupt();
    }
}
