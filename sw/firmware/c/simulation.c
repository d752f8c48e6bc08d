#include "simulation.h"

#include "obu_registers.h"

void print(const char* text) {
    for (; *text != '\0'; ++text) {
        OBU->CONSOLE = *text;
    }
}

void print_number(uint32_t number) {
    uint32_t place = 1;
    while (number / place >= 10) {
        place *= 10;
    }
    for (; place > 0; place /= 10) {
        OBU->CONSOLE = '0' + number / place % 10;
    }
}

/// obusim knows a test by this function's symbol.
__attribute__((noinline)) _Noreturn void obu_test_passed(void) {
    OBU->TEST_END = TEST_PASSED;
    for (;;) {
    }
}
