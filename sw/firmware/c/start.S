/* From reset to main(). The layout is Ibex's: 32 vectors at a multiple of 256, and then the first instruction. */

#define EXTERNAL_INTERRUPT 11
#define MTVEC_VECTORED 1

        .section .vectors, "ax"
        .balign 256

        .type vectors, @function
vectors:
        .option push
        .option norvc                   /* each vector has four bytes */
        .option norelax
        .rept EXTERNAL_INTERRUPT
        j on_unexpected_trap
        .endr
        j on_interrupt
        .rept 31 - EXTERNAL_INTERRUPT
        j on_unexpected_trap
        .endr
        .option pop
        .size vectors, . - vectors

        .globl _start
        .type _start, @function
_start:
        .cfi_startproc
        .cfi_undefined ra               /* a backtrace ends here */
        .option push
        .option norelax                 /* or the linker would form gp from gp */
        la gp, __global_pointer$
        .option pop
        la sp, __stack_top

        la t0, __data_image
        la t1, __data_start
        la t2, __data_end
        j 2f
1:      lw a0, 0(t0)
        sw a0, 0(t1)
        addi t0, t0, 4
        addi t1, t1, 4
2:      bltu t1, t2, 1b

        la t1, __bss_start
        la t2, __bss_end
        j 2f
1:      sw zero, 0(t1)
        addi t1, t1, 4
2:      bltu t1, t2, 1b

        la t0, vectors + MTVEC_VECTORED
        csrw mtvec, t0
        li t0, 1 << EXTERNAL_INTERRUPT
        csrw mie, t0
        call main
1:      j 1b
        .cfi_endproc
        .size _start, . - _start

        .type on_unexpected_trap, @function
on_unexpected_trap:
        ebreak
        .size on_unexpected_trap, . - on_unexpected_trap
