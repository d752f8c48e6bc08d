"""The RV32 core against outside references: the RISC-V tests, CoreMark, and the RTL of Ibex.

The RTL takes a minute to build, so it runs only with OBUSIM_IBEX set to a folder for that. Other runs compare
with what it gave, in rv32/ibex_results.json; OBUSIM_REPIN=1 has the RTL write that file anew.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from rv32_programs import SUPPORT, build, coremark, ibex_folder, random_program

RECORD = SUPPORT / "ibex_results.json"
RECORDED_SEEDS = range(10)


def cycles_of(result):
    return int(re.search(r"(\d+) cycles", result.stdout)[1])


@pytest.mark.parametrize(("suite", "count"), [("rv32ui", 39), ("rv32um", 8), ("rv32uc", 1)])
def test_the_risc_v_tests_pass(obusim, tmp_path, suite, count):
    folder = ibex_folder() / "vendor/riscv-tests/isa"
    sources = sorted((folder / suite).glob("*.S"))
    assert len(sources) == count
    for source in sources:
        # gp holds the number of the case.
        obusim("iss", build(tmp_path / source.stem, "-mno-relax", "-I", folder / "macros/scalar", source))


def test_coremark_finds_its_checksums(obusim, tmp_path):
    obusim("iss", coremark(tmp_path / "coremark.elf", 1, "-O1"))


def test_random_programs_give_the_values_and_cycles_that_the_rtl_gave(obusim, tmp_path):
    recorded = json.loads(RECORD.read_text())
    for seed in RECORDED_SEEDS:
        result = obusim("iss", random_program(tmp_path, seed), status=1)
        checksum = int(re.search(r"wrote (\d+) to tohost", result.stderr)[1])
        assert {"tohost": checksum, "cycles": cycles_of(result)} == recorded[str(seed)], seed


@pytest.fixture(scope="module")
def on_both(checkout, build_folder):
    """Gives (tohost, cycles, interrupts) of a program on the RTL, and on the model."""
    if "OBUSIM_IBEX" not in os.environ:
        pytest.skip("set OBUSIM_IBEX to a folder in which Verilator may build Ibex")
    folder, ibex = Path(os.environ["OBUSIM_IBEX"]).resolve(), ibex_folder()
    vendor = ibex / "vendor/lowrisc_ip"
    includes = [ibex / "rtl", vendor / "ip/prim/rtl", vendor / "dv/sv/dv_utils"]
    libraries = [next(build_folder.rglob(f"libobusim_{name}.a")) for name in ("rv32", "files", "base")]
    (folder / "Vibex_bench").unlink(missing_ok=True)
    subprocess.run(
        [
            *(
                "verilator",
                "--cc",
                "--exe",
                "--build",
                "-Wno-fatal",
                "-Wno-lint",
                "-Wno-style",
                "-DSYNTHESIS",
            ),
            *("--Mdir", folder, "--top-module", "ibex_bench", *(f"-I{path}" for path in includes)),
            *("-CFLAGS", f"-std=c++17 -I{checkout}"),
            *("-LDFLAGS", " ".join([*map(str, libraries), "-lfmt -ldw -lelf -lz -lcrypto"])),
            *(vendor / f"ip/prim/rtl/prim_{name}_pkg.sv" for name in ("cipher", "secded", "util")),
            *(ibex / "rtl/ibex_pkg.sv", SUPPORT / "ibex_bench.sv", SUPPORT / "ibex_bench.cc"),
        ],
        check=True,
        stdout=subprocess.DEVNULL,
    )

    def run(program):
        output = subprocess.run([folder / "Vibex_bench", program], capture_output=True, text=True, check=True)
        rtl, model = (tuple(map(int, line.split())) for line in output.stdout.splitlines())
        return rtl, model

    return run


@pytest.mark.parametrize("flags", ["-O2", "-Os", "-O3 -funroll-loops -march=rv32im"])
def test_coremark_takes_the_cycles_of_the_rtl(on_both, obusim, tmp_path, flags):
    program = coremark(tmp_path / "coremark.elf", 3, *flags.split())
    rtl, model = on_both(program)
    print(f"CoreMark {flags}: {rtl[1]} cycles on the RTL, {model[1]} on the model")
    assert rtl == model == (1, cycles_of(obusim("iss", program)), 0)


def test_random_programs_take_the_cycles_of_the_rtl(on_both, tmp_path):
    results = [on_both(random_program(tmp_path, seed)) for seed in range(100)]
    if os.environ.get("OBUSIM_REPIN"):
        record = {
            seed: dict(zip(("tohost", "cycles"), results[seed][0], strict=False)) for seed in RECORDED_SEEDS
        }
        RECORD.write_text(json.dumps(record, indent=1) + "\n")
    print(f"{sum(rtl[1] for rtl, _ in results)} cycles")
    assert [model for _, model in results] == [rtl for rtl, _ in results]


def test_random_programs_with_interrupts_and_sleep_keep_within_a_percent_of_the_rtl(on_both, tmp_path):
    results = [on_both(random_program(tmp_path, seed, has_interrupts=True)) for seed in range(100)]
    errors = [model[1] / rtl[1] - 1 for rtl, model in results]
    print(f"{sum(rtl[2] for rtl, _ in results)} interrupts; from {min(errors):+.3%} to {max(errors):+.3%}")
    assert [model[0] for _, model in results] == [rtl[0] for rtl, _ in results]
    assert min(rtl[2] for rtl, _ in results) > 20
    assert max(map(abs, errors)) < 0.01
