# `make` builds firmware.elf from every .c and .S file in this folder.
#
#   make OPTIMISE=-Og                           slower code, in which GDB sees every variable
#   make CROSS=riscv-none-elf-                  another toolchain
#   make MAIN=../my_test.c OUTPUT=test.elf      a test, whose main() stands in for that of main.c

CROSS = riscv64-unknown-elf-
OPTIMISE = -O2
MAIN = main.c
OUTPUT = firmware.elf

SOURCES = $(sort $(filter-out main.c,$(wildcard *.S *.c)) $(MAIN))

# Edition 2.2 of the ISA counts the CSR instructions as part of rv32i.
TARGET = -march=rv32imc -misa-spec=2.2 -mabi=ilp32
# Without tail calls every backtrace is whole. -g3 lets GDB expand macros such as OBU.
CFLAGS = -std=c11 -ffreestanding -fshort-enums -ffunction-sections -fdata-sections \
	$(OPTIMISE) -fno-optimize-sibling-calls -g3 -Wall -Wextra -Wshadow $(WERROR)
LDFLAGS = -nostdlib -T link.ld -Wl,--gc-sections

# It takes a second, so it is always built anew, and never stale after a change of options.
.PHONY: firmware clean
firmware:
	$(if $(shell command -v $(CROSS)gcc),,$(error $(CROSS)gcc is missing: install Debian's gcc-riscv64-unknown-elf, or set CROSS))
	$(CROSS)gcc $(TARGET) $(CFLAGS) $(LDFLAGS) -I. $(SOURCES) -lgcc -o "$(OUTPUT)"
	@$(CROSS)size "$(OUTPUT)"

clean:
	rm -f "$(OUTPUT)"
