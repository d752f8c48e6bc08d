"""The register map, the timer, and the faults that silicon would hide."""

import re
import shutil
import subprocess

import pytest

# After this, the one frame of the script is in the selected slot. The next line is number 6.
TAKE_FRAME = """INCLUDE "registers.psm"
OUTPUTK 00, WAIT
INPUT s0, EVENT_UNIT
INPUT s0, EVENT_SLOT
OUTPUT s0, SLOT_SELECT
"""
LOOK_UP = "OUTPUTK COMMAND_LOOKUP, COMMAND"
HASH = "OUTPUTK COMMAND_HASH, COMMAND"
SETTLE = "settle: INPUT s0, SLOT_BUSY / COMPARE s0, 00 / JUMP NZ, settle"
UNPACK = f"{LOOK_UP} / {SETTLE} / OUTPUTK ENGINE_UNPACK_KEY, ENGINE_COMMAND"

# The last instruction of each is the one at fault.
FAULTS = [
    ("INPUT s0, EE", "read of unmapped port EE"),
    ("OUTPUT s0, 00", "write to unmapped port 00"),
    ("OUTPUT s0, SLOT_KIND", "write to read-only register SLOT_KIND"),
    ("INPUT s0, VERDICT", "read of write-only register VERDICT"),
    (f"{LOOK_UP} / {HASH} / {HASH}", "COMMAND_HASH while the hash unit is busy with slot 0"),
    (f"{UNPACK} / OUTPUTK ENGINE_VERIFY, ENGINE_COMMAND", "ENGINE_VERIFY to busy engine 0"),
    (f"{UNPACK} / OUTPUTK VERDICT_PASS, VERDICT", "VERDICT_PASS while the engine is busy with slot 0"),
    (f"{UNPACK} / INPUT s0, ENGINE_RESULT", "read of ENGINE_RESULT too early: engine 0 is still busy"),
    (f"{LOOK_UP} / INPUT s0, SLOT_LOOKUP", "read of SLOT_LOOKUP too early: the lookup of slot 0 has not"),
    (f"{LOOK_UP} / {SETTLE} / {HASH} / INPUT s0, SLOT_FINDINGS", "read of SLOT_FINDINGS too early: the hash"),
    (HASH, "COMMAND_HASH for slot 0 needs COMMAND_LOOKUP first"),
    ("OUTPUTK ENGINE_VERIFY, ENGINE_COMMAND", "ENGINE_VERIFY for slot 0 needs the digest"),
    ("OUTPUTK VERDICT_SEND_WITH_DIGEST, VERDICT", "VERDICT_SEND_WITH_DIGEST for slot 0 needs ENGINE_SIGN"),
    ("OUTPUTK 7F, COMMAND", "value 7F in COMMAND is no command"),
    ("OUTPUTK 7F, VERDICT", "value 7F in VERDICT is no verdict"),
    ("OUTPUTK 01, ENGINE_SELECT / INPUT s0, ENGINE_BUSY", "ENGINE_SELECT is 01, which is no engine"),
    ("OUTPUTK VERDICT_SKIPPED, VERDICT / INPUT s0, SLOT_KIND", "00, a slot that holds no message"),
    ("again: CALL again", "stack overflow"),
    ("RETURN", "stack underflow"),
    ("LOAD s0, 00", "past the"),
]


def run_firmware(obusim, code, status):
    source = obusim.write("my.psm", TAKE_FRAME + code.replace(" / ", "\n") + "\n")
    script = obusim.write("script.csv", "time_ms,sender\n12,a\n")
    return obusim.run(
        "script", settings={"traffic.file": script, "controller.firmware": source}, status=status
    )


@pytest.mark.parametrize(("code", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_reported_with_its_line_and_time(obusim, code, message):
    line = 6 + code.count(" / ")
    report = run_firmware(obusim, code, status=1).stderr
    assert re.fullmatch(rf".*my\.psm:{line}: .*{message}.* at 12\.0\d\d ms\n", report), report


def test_a_stalled_obu_is_a_warning_with_its_line_and_time(obusim):
    result = run_firmware(obusim, "halt: JUMP halt", status=0)
    assert re.search(r"my\.psm:6: the OBU stalled at 12\.0\d\d ms: 1 message waits", result.stderr)
    assert result.summary["rx"]["in_flight"] == 1


def test_the_scoreboard_catches_an_unverified_message_that_firmware_passes(obusim):
    result = run_firmware(obusim, "OUTPUTK VERDICT_PASS, VERDICT / halt: JUMP halt", status=1)
    assert "reached the IPM although no engine had accepted its signature" in result.stderr


def test_the_timer_ticks_at_its_period_and_counts_microseconds(obusim):
    code = """LOAD s0, 05 / OUTPUT s0, TIMER_PERIOD_0 / OUTPUT s1, TIMER_PERIOD_1 / LOAD s2, 03
        tick: OUTPUTK 00, WAIT / INPUT s0, EVENT_UNIT / OUTPUT s0, CONSOLE_HEX
        INPUT s0, TIMER_0 / INPUT s1, TIMER_1 / OUTPUT s1, CONSOLE_HEX / OUTPUT s0, CONSOLE_HEX
        OUTPUTK LF, CONSOLE / SUB s2, 01 / JUMP NZ, tick / OUTPUTK TEST_PASSED, TEST_END / halt: JUMP halt"""
    ticks = re.findall(r"([\d.]+) ms.* 06([0-9A-F]{4})$", run_firmware(obusim, code, status=0).stderr, re.M)
    assert [int(float(stamp)) for stamp, _ in ticks] == [17, 22, 27]
    for stamp, counter in ticks:
        assert int(counter, 16) == pytest.approx(1000 * float(stamp), abs=1.5)


def test_the_manual_page_is_current(obusim, checkout):
    assert (checkout / "docs/registers.md").read_text(encoding="utf-8") == obusim("registers").stdout


@pytest.mark.skipif(not shutil.which("iverilog"), reason="Icarus Verilog is not installed")
def test_icarus_reads_the_constants_of_the_include_file(obusim):
    obusim.write("map.vh", obusim("registers", "verilog").stdout)
    constants = re.findall(r"CONSTANT (\w+), (\w\w)", obusim("registers", "psm").stdout)
    shows = "".join(f'$display("%h", OBU_{name});\n' for name, _ in constants)
    obusim.write("top.v", f'module top;\n`include "map.vh"\ninitial begin\n{shows}end\nendmodule\n')
    subprocess.run(["iverilog", "top.v"], cwd=obusim.folder, check=True)
    shown = subprocess.check_output(["vvp", "a.out"], cwd=obusim.folder, text=True)
    assert len(constants) > 100
    assert shown.upper().split() == [value for _, value in constants]


def test_the_c_firmwares_header_is_current(obusim, checkout):
    header = checkout / "sw/firmware/c/obu_registers.h"
    assert header.read_text(encoding="utf-8") == obusim("registers", "c").stdout


@pytest.mark.parametrize("language", ["c", "c++"])
def test_a_compiler_finds_the_assemblers_ports_and_values_in_the_c_header(obusim, language):
    obusim.write("map.h", obusim("registers", "c").stdout)
    lines = ["#include <assert.h>", "#include <stddef.h>", '#include "map.h"']
    for is_value, name, number in re.findall(
        r"^( *)CONSTANT (\w+), (\w\w)", obusim("registers", "psm").stdout, re.M
    ):
        member = re.sub(r"_(\d)$", r"[\1]", name)
        found = name if is_value else f"offsetof(struct obu_registers, {member})"
        lines.append(f'static_assert({found} == 0x{number}, "{name}");')
    assert len(lines) > 100

    def errors(last_line):
        obusim.write("check.txt", "\n".join([*lines, last_line, ""]))
        command = ["gcc", "-x", language, "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "check.txt"]
        return subprocess.run(command, cwd=obusim.folder, capture_output=True, text=True, check=False).stderr

    assert errors("void pass(void) { OBU->VERDICT = VERDICT_PASS; }") == ""
    assert "read-only" in errors("void slip(void) { OBU->SLOT_KIND = KIND_OWN; }")


@pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL is not installed")
def test_ghdl_accepts_the_package(obusim):
    obusim.write("map.vhd", obusim("registers", "VHDL").stdout)
    assert subprocess.run(["ghdl", "-a", "map.vhd"], cwd=obusim.folder, check=False).returncode == 0


@pytest.mark.parametrize(("ending", "status"), [("RETURN", 1), ("halt: JUMP halt", 0)])
def test_a_console_line_without_an_end_appears_when_the_run_ends(obusim, ending, status):
    result = run_firmware(obusim, f"LOAD s0, 5A / OUTPUT s0, CONSOLE_HEX / {ending}", status)
    assert re.match(r"\[12\.0\d\d ms\] 5A\n", result.stderr)


def test_the_manuals_record_layouts_are_those_that_set_the_memory_figures(obusim, checkout):
    page = obusim("records").stdout
    assert (checkout / "docs/records.md").read_text(encoding="utf-8") == page
    bits = {name: int(total) for name, total in re.findall(r"^\| (slot|cache entry) \| (\d+) ", page, re.M)}

    def memory(settings):
        return obusim.run(settings={"run.duration_s": 0.01, **settings}).summary["area"]["memory_bits"]

    assert memory({"cache.entries": 82}) - memory({"cache.entries": 81}) == bits["cache entry"]
    its_two_events = 2 * 3 * 8
    assert memory({"queue.depth": 33}) - memory({"queue.depth": 32}) == bits["slot"] + its_two_events
