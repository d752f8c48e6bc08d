"""The C driver gives the verdicts of `obusim run`, on both hosts of examples/host and with both firmwares."""

import csv
import re
import shutil
import subprocess
from collections import Counter

import pytest
from test_captures import CAPTURES

CROSS = "riscv64-unknown-elf-"
TRAFFIC = {
    "run.duration_s": 1.5,
    "traffic.neighbours": 4,
    "traffic.event_hz": 2,
    "traffic.pseudonym_change_s": 1,
    "traffic.forged_fraction": 0.2,
    "traffic.forged_certificate_fraction": 0.1,
    "traffic.replay_fraction": 0.1,
    "traffic.revoked_fraction": 0.2,
    "output.pcap": True,
}


def needs_cross_compiler():
    if not shutil.which(f"{CROSS}gcc"):
        pytest.skip("gcc-riscv64-unknown-elf is not installed")


def start(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture(scope="module")
def example(build, prefix):
    return build(prefix / "share/obusim/examples/host")


@pytest.fixture(params=["native", "rv32"])
def board(request, example, obusim):
    """Takes what `obusim.run` takes, and gives the rows that the board prints."""
    command = [example / "native_host"]
    if request.param == "rv32":
        needs_cross_compiler()
        command = [example / "rv32_host", example / "application.elf"]

    def rows(*words, settings=None):
        done = start(*command, *words, *obusim.set_options(settings or {})[1::2])
        assert done.returncode == 0, done.stderr
        return list(csv.DictReader(done.stdout.splitlines()))

    return rows


def verdicts(rows):
    return sorted((int(row["id"]), row["outcome"]) for row in rows if row["direction"] == "rx")


@pytest.fixture(scope="module")
def replay(shared_obusim):
    """The settings that replay generated traffic with every check on."""
    out = shared_obusim.run("etsi", settings=TRAFFIC).out
    return {
        "run.duration_s": 0,
        "traffic.source": "pcap",
        "traffic.file": out / "air.pcap",
        "traffic.own_beacon_hz": 0,
        "security.trust_anchors": out / "ca.oer",
        "security.revocation_lists": out / "ca.crl",
    }


def test_a_capture_gets_the_verdicts_of_run(obusim, board, replay, firmware):
    settings = {**replay, **firmware}
    expected = verdicts(obusim.run(settings=settings).received)
    assert {"verified", "bad_signature", "replayed", "revoked"} <= {outcome for _, outcome in expected}
    assert verdicts(board(settings=settings)) == expected


def test_resets_in_mid_job_change_no_verdict(obusim, board, replay, firmware):
    # Without its cache the module would no longer know the signers that send a digest.
    out = obusim.run(settings={**TRAFFIC, "traffic.replay_fraction": 0}).out
    files = {"traffic.file": out / "air.pcap", "security.trust_anchors": out / "ca.oer"}
    settings = {**replay, **firmware, **files, "security.revocation_lists": out / "ca.crl"}
    received = obusim.run(settings=settings).received
    verified = [row for row in received if row["outcome"] == "verified"][::5]
    resets = [word for row in verified for word in ("--reset-at", int(row["arrival_ns"]) / 1e6 + 1)]

    rows = board(*resets, settings=settings)
    assert verdicts(rows) == verdicts(received)
    assert len(verified) >= 5
    assert {row["id"] for row in verified} <= {row["id"] for row in rows if int(row["attempts"]) > 1}


def test_a_scenario_is_signed_and_verified_across_changes_of_pseudonym(obusim, board, firmware):
    settings = {**TRAFFIC, **firmware, "traffic.pseudonym_change_s": 0.4, "traffic.encrypted_fraction": 0.3}
    expected = Counter((row["direction"], row["outcome"]) for row in obusim.run(settings=settings).messages)
    found = Counter((row["direction"], row["outcome"]) for row in board(settings=settings))
    # The board finishes what the end of a run cuts off.
    cut_off = expected.pop(("rx", "in_flight"), 0) + expected.pop(("tx", "in_flight"), 0)
    assert not expected - found and (found - expected).total() == cut_off
    assert found["tx", "signed"] >= 14


def test_captures_from_the_road_and_the_trust_cases_get_the_verdicts_of_run(obusim, board, reference):
    captures = [["capture", f"traffic.file={reference / 'v2x/captures' / name}"] for name in CAPTURES]
    cases = []
    for case in sorted(reference.glob("v2x/verdicts/*/case.toml")):
        presets = re.match(r"(?:# presets:(.*))?", case.read_text(encoding="utf-8"))[1] or ""
        cases.append([*presets.split(), str(case)])
    assert len(cases) >= 20
    for words in captures + cases:
        expected = obusim.run(*(f"--set={word}" if "=" in word else word for word in words)).received
        assert verdicts(board(*words)) == verdicts(expected), words


def test_a_fault_of_the_hosts_program_names_its_line(obusim, example, checkout):
    needs_cross_compiler()
    source = obusim.write("bad.c", "void _start(void) {\n    *(volatile int*)0x60000000 = 1;\n}\n")
    program = obusim.folder / "bad.elf"
    flags = ["-march=rv32imc", "-mabi=ilp32", "-O1", "-g", "-nostdlib", source, "-o", program]
    subprocess.run([f"{CROSS}gcc", *flags, "-T", checkout / "examples/host/rv32.ld"], check=True)
    done = start(example / "rv32_host", program)
    assert done.returncode == 1 and "bad.c:2: store to 0x60000000" in done.stderr

    subprocess.run([f"{CROSS}gcc", *flags], check=True)
    done = start(example / "rv32_host", program)
    assert done.returncode == 2 and "change the linker script" in done.stderr


@pytest.mark.parametrize("optimise", ["-O0", "-Os", "-O3"])
def test_the_driver_is_strict_c99_that_needs_no_library_and_has_no_variable(checkout, tmp_path, optimise):
    needs_cross_compiler()
    # The smallest RISC-V, which cannot even divide.
    target = ["-march=rv32em", "-mabi=ilp32e", "-mno-div", "-ffreestanding", optimise]
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    output = tmp_path / "driver.o"
    source = checkout / "sw/driver/obu_host.c"
    subprocess.run([f"{CROSS}gcc", *target, *strict, "-c", source, "-o", output], check=True)
    kinds = {line.split()[-2] for line in start(f"{CROSS}nm", output).stdout.splitlines()}
    assert "T" in kinds and kinds <= set("Ttr")


def test_the_drivers_header_and_the_manual_follow_the_map(obusim, checkout):
    for form, path in {"host": "docs/host-registers.md", "host-c": "sw/driver/obu_host_map.h"}.items():
        assert (checkout / path).read_text(encoding="utf-8") == obusim("registers", form).stdout
