/* For programs on the bare core. Ibex starts at 0x80 in a block of 256 bytes. */
ENTRY(_start)
SECTIONS {
    . = 0x80000080;
    .text : { *(.text.init) *(.text .text.*) }
    .vectors : { *(.vectors) }
    .data : { *(.rodata* .srodata* .data* .sdata*) }
    .bss : { *(.sbss* .bss* COMMON) }
    . = ALIGN(16);
    __stack_limit = .;
    __stack_top = . + 0x4000;
}
