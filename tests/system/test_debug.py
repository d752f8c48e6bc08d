"""`obusim debug` on a pipe and a terminal, and the reports on the firmware."""

import os
import pty
import re
import select
import subprocess

import pytest

RUN = ["--set", "run.duration_s=1", "--set", "traffic.forged_fraction=0.1"]

# Counts the events that it takes, polls in between, and verifies nothing.
POLLING = """\
        INCLUDE "registers.psm"
poll:   INPUT s0, EVENT_COUNT
        COMPARE s0, 00
        JUMP Z, poll
take:   INPUT s0, EVENT_UNIT
        ADD s1, 01
        STORE s1, 00
        JUMP poll
"""

LOOK = "registers\nbacktrace\nperipherals\nscratchpad\nprint EVENT_UNIT\nlist\nhistory\n"


def results(folder):
    return [(folder / name).read_bytes() for name in ("summary.json", "messages.csv", "timeseries.csv")]


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_a_run_that_is_stopped_and_inspected_has_the_results_of_one_left_alone(obusim, timing):
    options = [*RUN, "--set", f"run.timing={timing}"]
    commands = "break on_interrupt\nwatch VERDICT\n" + ("continue\n" + LOOK + "step 3\nnext\n" + LOOK) * 40
    commands += (
        "delete\nuntil 500ms\nlog on_event {s0} {EVENT_UNIT}\nawatch SLOT_SELECT if value == FE\ncontinue\n"
    )
    debugged = obusim("debug", *options, stdin=commands)
    assert debugged.stderr == ""
    assert debugged.stdout.count("Breakpoint 1\n") > 20
    assert re.search(r"Watchpoint 2: \S+\.psm:\d+ wrote \w\w \(VERDICT_\w+\) to VERDICT", debugged.stdout)
    assert results(debugged.out) == results(obusim.run(*options).out)


def test_stepping_through_a_polling_loop_changes_no_result(obusim):
    options = [*RUN, "--set", f"controller.firmware={obusim.write('poll.psm', POLLING)}"]
    commands = "step 1000\nwatch scratch[00] if value == 5\ncontinue\nprint s1\ndelete\nnext 5000\n" + LOOK
    debugged = obusim("debug", *options, stdin=commands)
    assert "s1 = 05\n" in debugged.stdout
    assert results(debugged.out) == results(obusim.run(*options).out)


def test_looking_takes_no_event_and_no_time(obusim):
    commands = "break on_interrupt\ncontinue\n" + "print EVENT_UNIT\nprint EVENT_COUNT\nprint time\n" * 2
    lines = obusim("debug", *RUN, stdin=commands + "next\nprint s0 != UNIT_NONE\nquit\n").stdout.splitlines()
    values = [line for line in lines if " = " in line]
    assert values[:3] == values[3:6]
    assert re.fullmatch(r"EVENT_UNIT = 0[1-9] \(UNIT_\w+\)", values[0])
    assert values[6] == "s0 != UNIT_NONE = 01"


def test_quit_writes_no_results(obusim):
    result = obusim("debug", *RUN, stdin="until 100ms\nquit\n")
    assert not result.out.exists() or list(result.out.iterdir()) == []


def test_a_fault_halts_for_a_look_and_then_fails_the_run(obusim):
    obusim.write("bad.psm", 'INCLUDE "registers.psm"\nCALL slip\nslip: OUTPUT s0, EVENT_COUNT\n')
    result = obusim("debug", "--set", "controller.firmware=bad.psm", stdin="continue\nbt\n", status=1)
    assert "#0 slip at bad.psm:3\n#1 000 at bad.psm:2\n" in result.stdout
    assert "bad.psm:3: write to read-only register EVENT_COUNT at 0.000 ms" in result.stderr


def test_an_image_is_debugged_by_address(obusim):
    obusim("asm", obusim.write("poll.psm", POLLING), "-o", "poll.hex")
    result = obusim("debug", *RUN, "--set", "controller.firmware=poll.hex", stdin="break *004\nc\nquit\n")
    assert re.search(r"poll.hex:address 004 \(004\) at .* ms\n    ADD s1, 01\n", result.stdout)


def test_ctrl_c_on_a_terminal_pauses_the_run(obusim):
    ours, theirs = pty.openpty()
    command = ["setsid", "--ctty", "--wait", obusim.program, "debug", "--set", "run.duration_s=100000"]

    def answer_to(keys, end=b"(obusim) "):
        os.write(ours, keys)
        text = b""
        while end not in text:
            assert select.select([ours], [], [], 60)[0], text
            text += os.read(ours, 4096)
        return text.decode()

    process = subprocess.Popen(command, cwd=obusim.folder, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        answer_to(b"")
        assert "(start+1)" in answer_to(b"step\n")
        assert "(start+2)" in answer_to(b"\n")
        answer_to(b"log on_interrupt running\n")
        answer_to(b"continue\n", end=b"running")
        assert "Paused" in answer_to(b"\x03")
        os.write(ours, b"quit\n")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


@pytest.fixture(scope="module")
def reported(shared_obusim):
    reports = {f"output.{name}": True for name in ("profile", "coverage", "instructions", "ports")}
    return shared_obusim.run(*RUN, settings=reports)


def test_the_reports_change_no_figure(obusim, reported):
    plain = obusim.run(*RUN)
    assert {**reported.summary, "config": None} == {**plain.summary, "config": None}


def test_profile_traces_and_utilisation_agree(reported):
    instructions = reported.table("instructions.csv")
    ports = reported.table("ports.csv")
    assert sum(int(row["executions"]) for row in reported.table("profile.csv")) == len(instructions)
    accesses = [row for row in instructions if row["instruction"].startswith(("INPUT", "OUTPUT"))]
    assert [row["cycle"] for row in accesses] == [row["cycle"] for row in ports if row["port"]]
    cycles = 2 * (len(instructions) + sum(row["event"] == "interrupt_ack" for row in ports))
    assert re.search(rf"At work +{cycles} cycles", (reported.out / "profile.txt").read_text())
    assert reported.summary["utilisation"]["controller"] == pytest.approx(cycles / 50e6, rel=0.005)


def test_the_port_trace_is_in_order_of_time(reported):
    times = [float(row["time_ns"]) for row in reported.table("ports.csv")]
    assert times == sorted(times)


def test_genhtml_accepts_the_coverage(reported, tmp_path):
    command = ["genhtml", "--branch-coverage", reported.out / "coverage.info", "--output-directory", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    for kind in ("lines", "functions", "branches"):
        assert 20 < float(re.search(rf"{kind}\.*: ([\d.]+)%", done.stdout)[1]) < 100


def test_coverage_opens_from_any_folder_however_its_paths_were_given(obusim, checkout):
    obusim.write("far/away/my.psm", (checkout / "sw/firmware/main.psm").read_text())
    (obusim.folder / "link").symlink_to("far/away")
    settings = {"run.duration_s": 0.1, "output.coverage": True, "controller.firmware": "link/../away/my.psm"}
    obusim("run", *obusim.set_options(settings), "--out", "link/../results")
    command = ["genhtml", obusim.folder / "far/results/coverage.info", "-o", obusim.folder / "html"]
    assert subprocess.run(command, cwd="/", capture_output=True, text=True, check=True).stderr == ""


def test_a_window_holds_the_same_rows_as_the_whole_trace(obusim, reported):
    window = {"output.ports": True, "output.trace_start_s": 0.25, "output.trace_end_s": 0.5}
    rows = [row for row in reported.table("ports.csv") if 0.25e9 <= float(row["time_ns"]) < 0.5e9]
    assert len(rows) > 100
    assert obusim.run(*RUN, settings=window).table("ports.csv") == rows


def test_coverage_of_an_image_is_refused(obusim):
    obusim.write("bare.hex", "22000\n")
    message = obusim.refusal("run", "--set", "controller.firmware=bare.hex", "--set", "output.coverage=true")
    assert "bare.hex: coverage needs source lines" in message


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_stepping_leaves_the_order_of_units_that_end_at_the_same_instant(obusim, timing):
    rows = "0.004,d,event,\n0.004,b,event,malformed\n0.00408,a,explicit,\n0.00408,a,,\n"
    settings = {
        "traffic.file": obusim.write("tie.csv", "time_ms,sender,kind,fault\n" + rows),
        "run.crypto": "none",
        "run.timing": timing,
        "busnoc.clock_mhz": 200,
        "engine.count": 2,
    }
    stepped = obusim("debug", "script", *obusim.set_options(settings), stdin="step\n" * 3000 + "detach\n")
    assert results(stepped.out) == results(obusim.run("script", settings=settings).out)


def test_firmware_stops_where_a_run_to_the_end_of_a_file_ends(obusim):
    settings = {
        "traffic.file": obusim.write("own.csv", "time_ms,sender,kind\n1,own,pseudonym_change\n"),
        "controller.firmware": obusim.write("poll.psm", POLLING),
        "output.ports": True,
    }
    result = obusim.run("script", settings=settings)
    last_ns = float(result.table("ports.csv")[-1]["time_ns"])
    assert 0 <= result.summary["simulated_s"] * 1e9 - last_ns + 1 < 200
