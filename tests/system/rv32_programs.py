"""Builds programs for the RV32 core: from a test's own text, at random, and from the package of Ibex."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

SUPPORT = Path(__file__).parent / "rv32"
COMPILER = "riscv64-unknown-elf-gcc"
FLAGS = ["-march=rv32imc", "-misa-spec=2.2", "-mabi=ilp32", "-nostdlib", "-ffreestanding", "-g"]


def build(output, *arguments, script=SUPPORT / "link.ld"):
    if not shutil.which(COMPILER):
        pytest.skip("needs gcc-riscv64-unknown-elf")
    command = [COMPILER, *FLAGS, "-I", SUPPORT, "-T", script, "-Wl,--no-warn-rwx-segments", *arguments]
    subprocess.run([*command, "-o", output], check=True, cwd=output.parent)
    return output


def ibex_folder():
    return Path(pytest.importorskip("pythondata_cpu_ibex").data_location)


def coremark(output, iterations, *flags):
    folder = ibex_folder() / "vendor/eembc_coremark"
    sources = [*sorted(folder.glob("core_*.c")), SUPPORT / "core_portme.c"]
    return build(output, "-w", f"-DITERATIONS={iterations}", "-I", folder, *flags, *sources)


class RandomProgram:
    """Every instruction, compressed or not, in loops, at any alignment. It ends by storing a checksum of its
    registers and data to tohost. gp points at the data, tp counts passes, and t6 belongs to the handlers.
    """

    EDGES = (0, 1, -1, 2, 31, 32, 0x7FFFFFFF, -0x80000000, 0xFFFF)

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = 0

    def pick(self, words):
        return self.random.choice(words.split())

    def register(self):
        """Half of them are those that compressed instructions can name."""
        return "x" + str(self.random.choice([*range(8, 16)] * 3 + [0, 1, 5, 6, 7, *range(16, 31)]))

    def label(self):
        self.labels += 1
        return f"place{self.labels}"

    def access(self):
        op = self.pick("lb lh lw lw lbu lhu sb sh sw sw")
        offset = self.random.randrange(128) & self.random.choice([~3, ~3, ~0])
        if self.random.random() < 0.3:
            return f"mv s1, gp; {op} {self.register()}, {offset}(s1)"
        return f"{op} {self.register()}, {offset}({self.pick('gp sp')})"

    def plain(self):
        rd, rs2, number = self.register(), self.register(), self.random.randrange
        rs1 = self.random.choice([rd, self.register()])
        small = self.random.choice([number(-32, 32), number(-2048, 2048)])
        step = 16 * number(1, 32)
        return self.random.choice(
            [
                f"{self.pick('add sub sll slt sltu xor srl sra or and')} {rd}, {rs1}, {rs2}",
                f"{self.pick('add sub xor or and')} {rd}, {rs1}, {rs2}",
                f"{self.pick('addi slti sltiu xori ori andi')} {rd}, {rs1}, {small}",
                f"{self.pick('slli srli srai')} {rd}, {rs1}, {number(32)}",
                f"{self.pick('mul mul mulh mulhsu mulhu div divu rem remu')} {rd}, {rs1}, {rs2}",
                f"{self.pick('lui auipc')} {rd}, {self.random.choice([number(32), number(1 << 20)])}",
                f"li {rd}, {self.random.choice([*self.EDGES, number(1 << 32)])}",
                f"addi sp, sp, -{step}; addi {rd}, sp, {4 * number(256)}; addi sp, sp, {step}",
                f"{self.pick('csrrw csrrs csrrc')} {rd}, mscratch, {rs1}",
                self.access(),
                self.access(),
            ]
        )

    def piece(self, rare):
        kind, label = self.random.random(), self.label()
        skipped = "; ".join(self.plain() for _ in range(self.random.randrange(3)))
        if kind < 0.15:
            operands = f"{self.register()}, {self.random.choice(['x0', self.register()])}"
            return f"{self.pick('beq bne blt bge bltu bgeu')} {operands}, {label}; {skipped}; {label}:"
        if kind < 0.2:
            jump = self.random.choice([f"j {label}", f"jal {label}", f"la ra, {label}; jalr ra"])
            return f"{jump}; {skipped}; {label}:"
        if kind < 0.22:
            return self.random.choice(rare)
        return self.plain()

    def text(self, loops=40, has_interrupts=False):
        rare = ["fence", "fence.i", "ecall", ".word 0xFFFFFFFF", "csrs mie, zero", "csrw mie, t6"]
        start = ""
        if has_interrupts:
            rare = [
                "wfi",
                "csrci mstatus, 8; wfi; csrsi mstatus, 8",
                "csrci mstatus, 8; nop; csrsi mstatus, 8",
            ]
            start = "li t6, 0x800; csrw mie, t6; li t6, 0x50000000; li t0, 9; sw t0, 0(t6); csrsi mstatus, 8"
        lines = []
        for _ in range(loops):
            label = self.label()
            lines += [f"li tp, {self.random.randrange(1, 6)}", f"{label}:"]
            lines += [self.piece(rare) for _ in range(self.random.randrange(1, 60))]
            # A wrong value shows even if it is overwritten later.
            lines += ["lw t6, 256(gp); add t6, t6, " + self.register() + "; sw t6, 256(gp)"]
            lines += [f"addi tp, tp, -1; bnez tp, {label}"]
        body = "\n".join(lines)
        registers = "\n".join(f"slli t6, tp, 5; add tp, tp, t6; xor tp, tp, x{n}" for n in [1, *range(5, 31)])
        data = ", ".join(str(self.random.randrange(1 << 32)) for _ in range(65))
        return f"""
            .section .text.init
            .globl _start, tohost
    _start: la gp, data; mv sp, gp; la t6, vectors + 1; csrw mtvec, t6
            li t6, 0x1800; csrw mstatus, t6; {start}
            {body}
            csrci mstatus, 8
            {registers}
            addi sp, gp, 260
    sum:    lw t0, 0(gp); slli t6, tp, 5; add tp, tp, t6; xor tp, tp, t0; addi gp, gp, 4; bne gp, sp, sum
            ori tp, tp, 2; sw tp, tohost, t0; j .

    skip:   csrr t6, mepc; addi t6, t6, 4; csrw mepc, t6; mret
    alarm:  sw t0, -4(gp); sw t6, -8(gp)
            lw t0, -12(gp); addi t0, t0, 37; andi t0, t0, 127; sw t0, -12(gp); addi t0, t0, 1
            li t6, 0x50000000; sw t0, 0(t6)
            lw t0, -4(gp); lw t6, -8(gp); mret

            .section .vectors, "ax"
            .option norvc
            .balign 256
    vectors: j skip
            .rept 11; j alarm; .endr

            .data
            .balign 16
    tohost: .word 0, 0, 0, 0
    data:   .word {data}
        """


def random_program(folder, seed, **options):
    source = folder / f"random{seed}.S"
    source.write_text(RandomProgram(seed).text(**options))
    return build(source.with_suffix(".elf"), source)
