"""Programs in C on the RV32 core: how they load, how their mistakes are told, their profile and coverage."""

import random
import re
import shutil
import subprocess

import pytest
from rv32_programs import build

START = r"""#define PORT(number) (*(volatile unsigned char*)(0x40000000 + (number)))
__asm__(".globl _start; _start: la sp, __stack_top; call main; 1: j 1b");
"""
SHORT = {"run.duration_s": 0.01, "run.warmup_s": 0, "run.crypto": "none"}


@pytest.fixture
def compiled(obusim, checkout):
    """Builds my.c with the shipped linker script."""

    def compile_text(text, *flags):
        obusim.write("my.c", START + text)
        script = checkout / "sw/firmware/c/link.ld"
        return build(obusim.folder / "my.elf", "-O1", "-mno-relax", *flags, "my.c", script=script)

    return compile_text


def line_of(text, marker):
    return next(number for number, line in enumerate((START + text).splitlines(), 1) if marker in line)


MISTAKES = {
    "null": (
        "int* volatile p;\nint main(void) {\nreturn *p + 1; // here\n}",
        "load from 0x00000000, a null pointer, in main",
    ),
    "past_data": (
        "int main(void) {\n*(volatile int*)0x20001000 = 1; // here\n}",
        "store to 0x20001000, where nothing",
    ),
    "constant": (
        "const int c = 1;\nint main(void) {\n*(volatile int*)&c = 2; // here\n}",
        "which is read-only",
    ),
    "trap": ("int main(void) {\n__builtin_trap(); // here\n}", "trap (ebreak), in main"),
    "illegal": (
        'int main(void) {\n__asm__(".insn 0x1005a52f"); // here\n}',
        "illegal instruction 0x1005a52f",
    ),
    "ecall": ('int main(void) {\n__asm__("ecall"); // here\n}', "ecall with no handler"),
    "wild_call": (
        "void (*volatile f)(void);\nint main(void) {\nf(); // here\nreturn 0;\n}",
        "jump to 0x00000000",
    ),
    "wide": (
        "int main(void) {\nreturn *(volatile int*)&PORT(0x60); // here\n}",
        "more than a byte to the register",
    ),
    "register": ("int main(void) {\nPORT(0x20) = 1; // here\n}", "write to read-only register SLOT_KIND"),
    "overflow": (
        "int deep(int n) { // here\nvolatile int cell = n;\nreturn deep(n + 1) + cell;\n}\n"
        "int main(void) { return deep(0); }",
        "stack overflow: 528 bytes needed, of 512, in deep",
    ),
    "inlined": (
        "static inline int first(int* p) {\nreturn *p >> 3; // here\n}\nint* volatile p;\n"
        "int main(void) {\nreturn first(p) + 1;\n}",
        "in first (inlined at my.c:8)",
    ),
}


@pytest.mark.parametrize(("text", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_names_its_line_its_cause_and_the_time(obusim, compiled, text, cause):
    result = obusim.run(settings={**SHORT, "controller.firmware": compiled(text, "-w")}, status=1)
    assert re.search(rf"\bmy\.c:{line_of(text, '// here')}: .* at 0\.\d+ ms", result.stderr), result.stderr
    assert cause in result.stderr


def test_without_debug_information_a_mistake_names_address_and_function(obusim, compiled):
    settings = {**SHORT, "controller.firmware": compiled(MISTAKES["null"][0], "-g0")}
    assert re.search(
        r"my.elf:address 0x1000\w{4}: load .* in main", obusim.run(settings=settings, status=1).stderr
    )
    assert "build it with -g" in obusim.run(settings={**settings, "output.coverage": True}, status=2).stderr


def test_a_program_that_does_not_fit_names_the_key_that_makes_room(obusim, compiled):
    program = compiled("volatile char table[2000];\nint main(void) { return table[0]; }")
    settings = {**SHORT, "controller.firmware": program}
    error = obusim.run(settings={**settings, "controller.data_bytes": 1024}, status=2).stderr
    assert "it needs 2512 bytes of data memory; raise controller.data_bytes" in error
    summary = obusim.run(settings={**settings, "controller.data_bytes": 2512}).summary
    assert {2512 * 8, 16384 * 8} <= set(summary["area"]["memories"].values())
    assert summary["area"]["blocks"]["controller"] == pytest.approx(26.6)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-march=rv64imc", "-mabi=lp64"], "64-bit"),
        (["-march=rv32imfc", "-mabi=ilp32f"], "floating-point"),
        (["-c"], "object file"),
        (["-Wl,--section-start=.text=0x10800000,--noinhibit-exec"], "linked for 0x10800000"),
    ],
)
def test_a_program_for_another_machine_is_refused(obusim, compiled, flags, cause):
    program = compiled("int main(void) { return 0; }", *flags)
    assert cause in obusim.refusal("run", "--set", f"controller.firmware={program}")


def test_a_damaged_file_is_refused_or_runs_but_never_crashes(obusim, compiled):
    whole = compiled(MISTAKES["inlined"][0] + "\nint tohost; void* kept = &tohost;").read_bytes()
    assert "no ELF file" in obusim.refusal("iss", obusim.write("text.elf", "LOAD s0, 00\n"))
    assert "cut short" in obusim.refusal("iss", obusim.write("half.elf", whole[: len(whole) // 2]))
    choose = random.Random(1)
    used = [index for index, byte in enumerate(whole) if byte != 0 or index < 200]
    for _ in range(100):
        damaged = bytearray(whole)
        for index in choose.sample(used, 4):
            damaged[index] = choose.choice([0, 0xFF, choose.randrange(256)])
        result = obusim("iss", obusim.write("bad.elf", damaged), "--max-instructions", 1000, status=None)
        assert result.status in (1, 2), result.stderr


@pytest.mark.parametrize(
    ("body", "status", "told"),
    [
        ("PORT(5) = 'h'; PORT(5) = 'i'; tohost = 0; tohost = 1;", 0, "hi\n"),
        ("tohost = 7;", 1, "my.c:5: the program has failed: it wrote 7 to tohost"),
        ("", 1, "waits for ever"),
        ("for (;;) tohost = 0;", 1, "not written within 1000 instructions"),
        ("tohost = PORT(0x10);", 1, "my.c:5: load from 0x40000010"),
    ],
)
def test_the_bare_core_passes_only_a_program_that_writes_1_to_tohost(obusim, compiled, body, status, told):
    program = compiled(f"volatile int tohost;\nvoid main(void) {{\n{body}\n}}")
    result = obusim("iss", program, "--max-instructions", 1000, status=status)
    assert told in result.stdout + result.stderr


COUNTED = """volatile unsigned sink;
__attribute__((naked, noinline)) void leaf(void) {
    __asm__("mul a0, a0, a0; ret");
}
__attribute__((naked, noinline)) void passes_on(void) {
    __asm__("j leaf");
}
void never(void) {
    sink = 1; // never
}
int main(void) {
    for (unsigned pass = 0; pass < 10; ++pass) {
        if (sink == 5) { // one way
            never();
        }
        passes_on(); // ten times
    }
    return 0;
}
"""


@pytest.fixture
def counted(obusim, compiled):
    program = compiled(COUNTED, "-march=rv32im", "-Og")
    settings = {**SHORT, "controller.firmware": program, "output.profile": True, "output.coverage": True}
    return lambda: obusim.run(settings=settings)


def test_the_profile_gives_the_cycles_that_can_be_counted_by_hand(counted):
    result = counted()
    text = (result.out / "profile.txt").read_text()
    rows = re.findall(r"(\d+) +\S+% +(\d+) +\S+% +(\d+)  (\w+) \(", text)
    routines = {name: tuple(map(int, figures)) for *figures, name in rows}
    assert routines["leaf"] == (10 * (3 + 2), 10 * (3 + 2), 10)
    assert routines["passes_on"] == (10 * (2 + 3 + 2), 10 * 2, 10)
    assert routines["main"][0] == routines["main"][1] + routines["passes_on"][0]
    assert "16 of 512 bytes" in text
    at_work = int(re.search(r"At work +(\d+)", text)[1])
    assert at_work == sum(int(row["cycles"]) for row in result.table("profile.csv"))


def test_coverage_counts_functions_lines_and_branches(counted, obusim):
    records = (counted().out / "coverage.info").read_text().splitlines()
    one_way = line_of(COUNTED, "one way")
    assert {
        f"SF:{obusim.folder / 'my.c'}",
        "FNDA:10,leaf",
        "FNDA:0,never",
        f"DA:{line_of(COUNTED, '// never')},0",
        f"DA:{line_of(COUNTED, 'ten times')},10",
    } <= set(records)
    assert sorted(r.split(",")[-1] for r in records if r.startswith(f"BRDA:{one_way},")) == ["0", "10"]


def test_coverage_leaves_out_a_source_that_is_gone_and_says_so(counted, obusim):
    (obusim.folder / "my.c").unlink()
    result = counted()
    assert "leaves out 1 of the 1 source files" in result.stderr
    assert "SF:" not in (result.out / "coverage.info").read_text()


@pytest.mark.skipif(not shutil.which("genhtml"), reason="needs lcov")
@pytest.mark.parametrize("kind", ["built_in", "psm", "c"])
def test_genhtml_finds_every_source_from_another_folder(obusim, checkout, request, kind):
    settings = {**SHORT, "output.coverage": True}
    if kind == "psm":
        obusim.write("own/main.psm", (checkout / "sw/firmware/main.psm").read_text())
        settings["controller.firmware"] = "own/main.psm"
    elif kind == "c":
        settings["controller.firmware"] = request.getfixturevalue("c_firmware")
    obusim("run", *obusim.set_options(settings), "--out", "relative/out")
    elsewhere = obusim.write("elsewhere/keep", "").parent
    command = ["genhtml", "--branch-coverage", obusim.folder / "relative/out/coverage.info"]
    done = subprocess.run(command, cwd=elsewhere, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert list(elsewhere.rglob("queue.c.gcov.html" if kind == "c" else "*queue.psm.gcov.html"))


def test_the_profile_of_the_shipped_firmware_agrees_with_the_controllers_utilisation(obusim, c_firmware):
    settings = {**SHORT, "run.duration_s": 0.5, "controller.firmware": c_firmware}
    plain, profiled = obusim.run(settings=settings), obusim.run(settings={**settings, "output.profile": True})
    assert profiled.messages == plain.messages
    text = (profiled.out / "profile.txt").read_text()
    cycles = int(re.search(r"At work +(\d+)", text)[1])
    assert cycles == pytest.approx(plain.summary["utilisation"]["controller"] * 0.5 * 50e6, rel=1e-3)
    entries = re.search(r"Interrupts taken +(\d+)", text)[1]
    assert re.search(rf" {entries}  on_interrupt \(events.c:", text)
