// A unit test of the C firmware's queue: three slots, ranked by distance, must come out nearest first.
//
//   make -C sw/firmware/c MAIN=../../examples/unit_test/queue_test.c OUTPUT=$PWD/test.elf
//   obusim run script --set traffic.file=sw/examples/unit_test/three_senders.csv
//                     --set controller.firmware=test.elf
#include "firmware.h"
#include "simulation.h"

int main(void) {
    // Interrupts stay off, so the firmware's handler never runs. An event still ends the wait.
    while (queue.length < 3) {
        wait_for_interrupt();
        CHECK(OBU->EVENT_UNIT == UNIT_RADIO);
        const slot_t slot = OBU->EVENT_SLOT;
        queue_add_by_rank(slot, slot_distance(slot));
    }

    print("metres in the queue:");
    uint8_t before = 0;
    for (slot_t slot = queue.first; slot != NO_SLOT; slot = notes[slot].next) {
        print(" ");
        print_number(2 * slot_distance(slot));
        CHECK(slot_distance(slot) > before);
        before = slot_distance(slot);
    }
    print("\n");
    CHECK(2 * before == 200);
    obu_test_passed();
}
