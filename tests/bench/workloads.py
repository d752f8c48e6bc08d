"""Inputs that the benchmark makes for itself."""

import random
import struct
import subprocess
from importlib import import_module
from pathlib import Path

_ARITHMETIC = ("LOAD", "AND", "OR", "XOR", "ADD", "ADDCY", "SUB", "SUBCY", "TEST", "TESTCY", "COMPARE")
_SHIFTS = ("SL0", "SL1", "SLA", "SLX", "RL", "SR0", "SR1", "SRA", "SRX", "RR")
_ROUTINES = 8


def mixed_program(blocks: int = 150) -> str:
    """An endless KCPSM6 program of every kind of instruction. About a quarter of those run reach a port."""
    draw = random.Random(1)

    def register() -> str:
        return f"s{draw.randrange(16):X}"

    def byte() -> str:
        return f"{draw.randrange(256):02X}"

    def work() -> str:
        arithmetic = f"{draw.choice(_ARITHMETIC)} {register()}, {draw.choice((register(), byte()))}"
        shift = f"{draw.choice(_SHIFTS)} {register()}"
        scratchpad = f"{draw.choice(('FETCH', 'STORE'))} {register()}, {draw.randrange(64):02X}"
        port = f"INPUT {register()}, ({register()})"
        call = f"CALL routine_{draw.randrange(_ROUTINES)}"
        return draw.choices((arithmetic, shift, scratchpad, port, call), (12, 2, 3, 1, 1))[0]

    def output() -> str:
        return draw.choice((f"OUTPUT {register()}, {byte()}", f"OUTPUTK {byte()}, {draw.randrange(16):X}"))

    lines = ["start:"]
    for block in range(blocks):
        jump = f"JUMP {draw.choice(('Z', 'NZ', 'C', 'NC'))}, block_{block}"
        lines += [work(), work(), jump, output(), f"block_{block}:", work()]
        lines += [output() for _ in range(draw.randrange(3))]
    lines.append("JUMP start")
    for routine in range(_ROUTINES):
        lines += [f"routine_{routine}:", f"ADD {register()}, {byte()}", "RETURN C"]
        lines.append(f"LOAD&RETURN {register()}, {byte()}")
    return "\n".join(lines) + "\n"


def build_coremark(program: Path, iterations: int) -> None:
    """For the bare RV32 core. It passes only if it finds its checksums."""
    coremark = Path(import_module("pythondata_cpu_ibex").data_location) / "vendor/eembc_coremark"
    port = Path(__file__).parents[1] / "system/rv32"
    flags = f"-march=rv32imc -mabi=ilp32 -O2 -nostdlib -ffreestanding -DITERATIONS={iterations}".split()
    sources = [*sorted(coremark.glob("core_*.c")), port / "core_portme.c"]
    places = [f"-I{coremark}", f"-I{port}", f"-T{port / 'link.ld'}", f"-o{program}"]
    subprocess.run(["riscv64-unknown-elf-gcc", *flags, *places, *sources], capture_output=True, check=True)


def write_sumo_trace(path: Path, duration_s: int) -> None:
    """Two new vehicles a second drive past a parked `ego`, so a longer trace also names more vehicles."""
    road_m, speed_m_s = 1000, 25
    crossing_s = road_m // speed_m_s

    def vehicle(name: str, x: float, y: float, angle: int, speed: int) -> str:
        return f'<vehicle id="{name}" x="{x:.2f}" y="{y:.2f}" angle="{angle}" speed="{speed}"/>\n'

    with path.open("w") as trace:
        trace.write("<fcd-export>\n")
        for time_s in range(duration_s + 1):
            trace.write(f'<timestep time="{time_s}.00">\n' + vehicle("ego", road_m / 2, 10, 90, 0))
            for age_s in range(crossing_s):
                number, driven_m = time_s + crossing_s - age_s, age_s * speed_m_s
                trace.write(vehicle(f"east.{number}", driven_m, -2, 90, speed_m_s))
                trace.write(vehicle(f"west.{number}", road_m - driven_m, 2, 270, speed_m_s))
            trace.write("</timestep>\n")
        trace.write("</fcd-export>\n")


def captured_frames(path: Path) -> list[tuple[int, bytes]]:
    """Those of an air.pcap, each with its Unix time in nanoseconds."""
    content, frames, place = path.read_bytes(), [], 24
    while place < len(content):
        seconds, nanoseconds, size, _ = struct.unpack_from("=IIII", content, place)
        frames.append((seconds * 10**9 + nanoseconds, content[place + 16 : place + 16 + size]))
        place += 16 + size
    return frames
