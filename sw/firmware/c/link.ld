/* The controller's memories. The lengths are the defaults of controller.code_bytes and controller.data_bytes. */
MEMORY
{
    CODE (rx) : ORIGIN = 0x10000000, LENGTH = 16K
    DATA (rw) : ORIGIN = 0x20000000, LENGTH = 4K
}

STACK_BYTES = 512;

ENTRY(_start)

SECTIONS
{
    .text : {
        KEEP(*(.vectors))
        *(.text .text.*)
    } > CODE

    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(4);
    } > CODE

    /* It comes first, so that it overflows into nothing and not into the variables. */
    .stack (NOLOAD) : ALIGN(16) {
        __stack_limit = .;
        . += STACK_BYTES;
        __stack_top = .;
    } > DATA

    .data : ALIGN(4) {
        __data_start = .;
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(4);
        __data_end = .;
    } > DATA AT > CODE
    __data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
    } > DATA AT > DATA

    /* One instruction reaches 2 KiB to either side of it. */
    __global_pointer$ = ORIGIN(DATA) + 2K;
}
