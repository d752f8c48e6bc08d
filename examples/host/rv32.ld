/* For the memory that HostProcessor has by default. */
ENTRY(_start)

SECTIONS
{
    . = 0x80000000;
    .text : { *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
    . = ALIGN(4K);
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : {
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        __stack_limit = .;
        . += 4K;
        __stack_top = .;
    }
}
