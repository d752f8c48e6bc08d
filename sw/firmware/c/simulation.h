// Printing and testing, through registers that only the simulator has. What is not called takes no memory.
#pragma once

#include <stdint.h>

/// Each line appears on standard error with its time.
void print(const char* text);
void print_number(uint32_t number);

/// Ends the run as passed. Firmware that calls it is a test, which fails if the run ends in another way.
_Noreturn void obu_test_passed(void);

/// Ends the run with this line and a backtrace, unless the condition holds. The line's number keeps the
/// compiler from merging the traps of several checks.
#define CHECK(condition)                                       \
    do {                                                       \
        if (!(condition)) {                                    \
            __asm__ volatile("ebreak # %0" : : "i"(__LINE__)); \
        }                                                      \
    } while (0)
