// What the RISC-V tests ask of their target: a start, and a way to pass or fail.
#pragma once

// clang-format off
#define RVTEST_RV32U
#define RVTEST_RV64U
#define TESTNUM gp
#define RVTEST_CODE_BEGIN .section .text.init; .globl _start; _start:
#define RVTEST_CODE_END unimp
#define RVTEST_PASS li a0, 1; sw a0, tohost, t0; j .
#define RVTEST_FAIL slli a0, TESTNUM, 2; ori a0, a0, 2; sw a0, tohost, t0; j .
#define RVTEST_DATA_BEGIN .balign 4; .globl tohost; tohost: .word 0; .balign 16;
#define RVTEST_DATA_END
