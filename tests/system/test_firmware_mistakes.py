"""Mistakes that people make in firmware are named, and good firmware is never blamed."""

import json
import random
import re
import shutil

import pytest

QUICK = {"run.crypto": "none", "run.duration_s": 1}
OVERLOAD = {"traffic.neighbours": 150, "run.duration_s": 1.5}


class Firmware:
    """A copy of the shipped firmware, to be edited."""

    def __init__(self, obusim, checkout):
        self.obusim = obusim
        self.folder = obusim.folder / "fw"
        shutil.copytree(checkout / "sw/firmware", self.folder)
        self.main = self.folder / "main.psm"

    def _find(self, file, label, code):
        lines = (self.folder / file).read_text().splitlines()
        start = next(i for i, line in enumerate(lines) if line.startswith(label + ":"))
        return lines, next(i for i in range(start, len(lines)) if code in lines[i])

    def edit(self, file, label, code, new=""):
        """Replaces the first `code` from the label on."""
        lines, index = self._find(file, label, code)
        lines[index] = lines[index].replace(code, new)
        (self.folder / file).write_text("\n".join(lines) + "\n")

    def line(self, file, label, code=""):
        return f"{file}:{self._find(file, label, code)[1] + 1}"

    def run(self, *presets, settings=None, status=0):
        settings = {**QUICK, "controller.firmware": self.main, **(settings or {})}
        return self.obusim.run(*presets, settings=settings, status=status)


@pytest.fixture
def firmware(obusim, checkout):
    return Firmware(obusim, checkout)


def stall_of(result):
    assert result.summary["findings"]["stalled"], result.stdout
    assert not result.summary["findings"]["overloaded"]
    assert "OVERLOADED" not in result.stdout
    (line,) = [line for line in result.stderr.splitlines() if "stalled" in line]
    return line.removeprefix("warning: ")


def assert_not_blamed(result):
    assert "stalled" not in result.stderr
    assert not result.summary["findings"]["stalled"]


# The edit; a line that the warning must name; what it must say.
STALLS = {
    "never_enabled": (
        ("core.psm", "start", "ENABLE INTERRUPT"),
        ("core.psm", "idle"),
        r"interrupts have never been enabled.* events are unread.* for slot \d+",
    ),
    "left_disabled": (
        ("core.psm", "on_interrupt", "RETURNI ENABLE", "RETURNI DISABLE"),
        ("core.psm", "on_interrupt", "RETURNI"),
        r"this line turned interrupts off.* events are unread.* for slot \d+",
    ),
    "handler_never_returns": (
        ("core.psm", "on_interrupt", "RETURNI ENABLE", "JUMP idle"),
        ("core.psm", "idle"),
        r"the handler has not returned.* for slot \d+",
    ),
    "no_hash": (
        ("receive.psm", "look_up_and_hash", "OUTPUTK COMMAND_HASH, COMMAND"),
        ("receive.psm", "look_up_and_hash", "COMMAND_LOOKUP"),
        r"last step of slot \d+ \(\w+\) was COMMAND_LOOKUP",
    ),
    "no_engine_command": (
        ("dispatch.psm", "start_on_engine", "OUTPUT s0, ENGINE_COMMAND"),
        ("dispatch.psm", "start_on_engine", "ENGINE_OWNER"),
        r"engine 0 is idle but still owned by slot \d+: .* no ENGINE_COMMAND followed",
    ),
    "no_verdict": (
        ("dispatch.psm", "give_verdict", "OUTPUT s0, VERDICT"),
        ("transmit.psm", "send", "SLOT_FLAGS"),
        r"have no verdict. The last step of slot \d+ \(KIND_OWN\) was ENGINE_SIGN .* STATUS_OK",
    ),
    "engine_not_released": (
        ("dispatch.psm", "finish_on_engine", "OUTPUTK NO_SLOT, ENGINE_OWNER"),
        ("dispatch.psm", "give_verdict", "VERDICT"),
        r"engine 0 is idle but still owned by slot \d+, which got its verdict here",
    ),
    "no_next_job": (
        ("jobs.psm", "next_job", "OUTPUT s0, ENGINE_COMMAND"),
        ("jobs.psm", "next_job"),
        r"engine 0 is idle but still owned by slot \d+, which has no verdict.* ENGINE_CHECK_CERTIFICATE",
    ),
}


@pytest.mark.parametrize("name", STALLS)
def test_each_stall_is_told_by_its_cause_slot_and_line(firmware, name):
    edit, place, cause = STALLS[name]
    firmware.edit(*edit)
    stall = stall_of(firmware.run())
    assert re.search(rf"\b{firmware.line(*place)}\b", stall)
    assert [other for other, (*_, text) in STALLS.items() if re.search(text, stall)] == [name], stall
    assert re.search(cause, stall)


@pytest.mark.parametrize(
    "load", [{}, OVERLOAD, {**OVERLOAD, "queue.policy": "nearest", "engine.count": 4}], ids=str
)
def test_a_leaked_slot_is_blamed_on_the_line_that_last_touched_it(firmware, load):
    firmware.edit("receive.psm", "on_arrival", "JUMP NC, give_verdict", "RETURN NC")
    result = firmware.run(settings={"traffic.unsecured_fraction": 0.03 if not load else 0.003, **load})
    stall = stall_of(result)
    assert stall.startswith(firmware.line("receive.psm", "on_arrival") + ": ")
    assert re.search(r"slots? \d+[\d, to]* ha(s|ve) no verdict.*KIND_UNSECURED", stall)


def test_the_slots_that_leaked_are_named_and_the_rest_of_a_script_is_served(obusim, firmware):
    firmware.edit("receive.psm", "on_arrival", "JUMP NC, give_verdict", "RETURN NC")
    rows = "time_ms,sender,kind\n0,a,unsecured\n1,a,malformed\n500,a,\n501,b,\n502,c,\n"
    settings = {"traffic.file": obusim.write("leak.csv", rows), "run.duration_s": 0}
    result = firmware.run("script", settings=settings)
    assert "2 messages wait" in stall_of(result)
    assert "slots 0 to 1 have no verdict" in stall_of(result)
    assert result.summary["rx"]["verified"] == 3


@pytest.mark.parametrize("load", [{}, {**OVERLOAD, "queue.policy": "newest"}, {"engine.count": 3}], ids=str)
def test_a_count_that_is_never_lowered_is_no_overload(firmware, load):
    firmware.edit("dispatch.psm", "finish", "SUB active, 01")
    assert re.search(r"\.psm:\d+: .* have no verdict", stall_of(firmware.run(settings=load)))


def test_an_engine_that_is_lost_is_named_while_the_other_keeps_working(firmware):
    keep_first = "COMPARE sF, 00\nLOAD sF, 01\nJUMP Z, finish\nOUTPUTK NO_SLOT, ENGINE_OWNER"
    firmware.edit("dispatch.psm", "finish_on_engine", "OUTPUTK NO_SLOT, ENGINE_OWNER", keep_first)
    result = firmware.run(settings={**OVERLOAD, "engine.count": 2})
    assert re.search(r"engine \d is idle but still owned", stall_of(result))
    assert result.summary["rx"]["verified"] > 50


def test_work_that_never_leads_to_a_verdict_is_named_in_a_timed_run(firmware):
    firmware.edit("receive.psm", "on_certificate_hash", "INPUT s1, SLOT_FLAGS", "JUMP hash_certificate")
    stall = stall_of(firmware.run(settings={"run.duration_s": 0.2}))
    assert re.search(r"slot \d+ has had \d+ commands without a verdict, the last COMMAND_HASH_CERT", stall)


def test_a_leak_is_found_in_firmware_whose_main_loop_is_never_idle(firmware, checkout):
    shutil.copy(checkout / "sw/examples/polling/polling.psm", firmware.main)
    firmware.edit("main.psm", "poll", "INPUT s0, EVENT_UNIT", "INPUT s0, TIMER_0\nINPUT s0, EVENT_UNIT")
    slow = {"controller.clock_mhz": 10, "traffic.forged_fraction": 0.1, "traffic.neighbours": 4}
    assert_not_blamed(firmware.run(settings=slow))
    firmware.edit("main.psm", "verify", "JUMP NZ, decide", "JUMP NZ, poll")
    assert "STATUS_FAILED" in stall_of(firmware.run(settings=slow))


def test_a_missed_expectation_names_the_stall_behind_it(obusim, firmware):
    firmware.edit("core.psm", "start", "ENABLE INTERRUPT")
    script = obusim.write("one.csv", "time_ms,sender,expect\n0,a,verified\n")
    result = firmware.run("script", settings={"traffic.file": script, "run.duration_s": 0}, status=1)
    assert re.search("expects verified.*interrupts have never been enabled", result.stderr)


@pytest.mark.parametrize("seed", range(24))
def test_good_firmware_is_never_blamed_for_an_overload(obusim, checkout, seed):
    draw = random.Random(seed)
    choices = {
        "queue.policy": ["fifo", "newest", "nearest", "events"],
        "queue.depth": [1, 32, 240],
        "queue.keep_newest": [False, True],
        "queue.lookahead": [0, 4],
        "queue.relevance_m": [0, 0, 100],
        "engine.count": [1, 2, 8],
        "engine.clock_mhz": [1, 50, 50],
        "signing_engine.type": ["none", "glas"],
        "controller.clock_mhz": [0.5, 10, 50, 50],
        "hash.clock_mhz": [0.1, 50, 50],
        "ipm.service_us": [0, 0, 200_000],
        "traffic.neighbours": [60, 200],
        "traffic.certificates": ["explicit", "implicit"],
        "traffic.forged_certificate_fraction": [0, 0.3],
        "traffic.unsecured_fraction": [0, 0.2],
        "traffic.encrypted_fraction": [0, 0.2],
    }
    settings = {key: draw.choice(values) for key, values in choices.items()}
    settings |= {"run.crypto": "none", "run.duration_s": draw.uniform(1, 3), "run.seed": seed}
    if example := draw.choice([None, None, "polling/polling.psm", "policy/events_then_nearest.psm"]):
        settings["controller.firmware"] = checkout / "sw/examples" / example
    assert_not_blamed(obusim.run(settings=settings))


def test_an_engine_of_a_mixed_pool_may_stand_idle_while_messages_wait_for_the_other(obusim):
    pool = {"engine.pool": ["glas", "huang"], "security.curve": "p224", "queue.policy": "nearest"}
    result = obusim.run(settings={**QUICK, **OVERLOAD, **pool})
    assert result.summary["findings"]["overloaded"]
    assert result.summary["utilisation"]["engine"] == pytest.approx(0.5, abs=0.01)
    assert_not_blamed(result)


def test_a_policy_may_starve_far_senders(obusim):
    rows = "time_ms,sender,distance_m\n0,near,10\n1,far,400\n"
    rows += "".join(f"{time},near,10\n" for time in range(2, 900, 5))
    settings = {"traffic.file": obusim.write("near.csv", rows), "queue.policy": "nearest", "queue.depth": 200}
    result = obusim.run("script", settings={**QUICK, **settings})
    assert [row["outcome"] for row in result.received if row["vehicle"] == "far"] == ["in_flight"]
    assert_not_blamed(result)


def test_firmware_may_pace_its_work_by_the_timer(firmware):
    start_timer = "LOAD s0, 50'd\nOUTPUT s0, TIMER_PERIOD_0\nOUTPUT sF, TIMER_PERIOD_1\nENABLE INTERRUPT"
    firmware.edit("core.psm", "start", "ENABLE INTERRUPT", start_timer)
    firmware.edit(
        "core.psm", "on_interrupt", "OUTPUT slot, SLOT_SELECT", "OUTPUT slot, SLOT_SELECT\nLOAD sF, s0"
    )
    only_on_tick = "COMPARE sF, UNIT_TIMER\nRETURN NZ\nCOMPARE active, active_limit"
    firmware.edit("dispatch.psm", "take_from_queue", "COMPARE active, active_limit", only_on_tick)
    result = firmware.run()
    assert 15 <= result.summary["rx"]["verified"] <= 20
    assert_not_blamed(result)


STORM = "ENABLE INTERRUPT\nrest: JUMP rest\nisr: LOAD s0, 01\nRETURNI ENABLE\nADDRESS 3FF\nJUMP isr\n"


def test_an_interrupt_storm_is_work_with_every_entry_counted(obusim):
    settings = {
        "traffic.file": obusim.write("one.csv", "time_ms,sender\n50,a\n"),
        "controller.firmware": obusim.write("storm.psm", STORM),
        "run.duration_s": 0.5,
        "output.profile": True,
    }
    result = obusim.run("script", settings=settings)
    # From the arrival on, each entry and its three instructions take 8 cycles of 20 ns.
    entries = pytest.approx(0.45 / 160e-9, rel=1e-4)
    profile = (result.out / "profile.txt").read_text()
    assert result.summary["utilisation"]["controller"] == pytest.approx(0.9, rel=1e-3)
    assert int(re.search(r"At work +(\d+) cycles", profile)[1]) / 8 == entries
    assert int(re.search(r"(\d+)  isr \(", profile)[1]) == entries
    assert int(re.search(r"(\d+) in an interrupt storm", profile)[1]) == entries
    assert (
        int(re.match(r"storm.psm:4: .* interrupt storm.* entered (\d+) times", stall_of(result))[1])
        == entries
    )


HANGS = {
    "polls": "here: INPUT s0, EVENT_UNIT\nCOMPARE s0, 06\nJUMP NZ, here\nOUTPUTK TEST_PASSED, TEST_END",
    "jumps": "here: JUMP here\nLOAD s0, TEST_PASSED\nOUTPUT s0, TEST_END",
    "computes": "here: INPUT s0, TIMER_0\nOR s1, 01\nJUMP NZ, here\nINPUT s1, USER_0\nOUTPUT s1, TEST_END",
    "writes_through_a_register": "here: JUMP here\nLOAD s1, TEST_END\nOUTPUT s0, (s1)",
}


def own_firmware(obusim, code):
    return {
        "controller.firmware": obusim.write("my.psm", f'INCLUDE "registers.psm"\n{code}\nend: JUMP end\n')
    }


def one_message(obusim):
    return {"traffic.file": obusim.write("one.csv", "time_ms,sender\n1,a\n")}


@pytest.mark.parametrize("name", HANGS)
def test_a_firmware_test_that_hangs_fails_even_without_traffic(obusim, name):
    silence = {"traffic.neighbours": 0, "traffic.own_beacon_hz": 0, "run.duration_s": 0.05}
    result = obusim.run(settings={**own_firmware(obusim, HANGS[name]), **silence}, status=1)
    assert re.match(
        r"my.psm:[234]: the firmware's test has not ended .* TEST_PASSED of my.psm:\d", result.stderr
    )


def test_a_firmware_test_that_hangs_fails_at_the_end_of_a_script(obusim):
    settings = {**own_firmware(obusim, HANGS["jumps"]), **one_message(obusim)}
    assert obusim.run("script", settings=settings, status=1).stderr.startswith(
        "my.psm:2: the firmware's test"
    )


def test_a_firmware_test_may_outlast_its_traffic(obusim):
    code = """LOAD s0, 01\nOUTPUT s0, TIMER_PERIOD_1
        tick: OUTPUT s0, WAIT\nINPUT s0, EVENT_UNIT\nCOMPARE s0, UNIT_TIMER\nJUMP NZ, tick
        OUTPUTK TEST_PASSED, TEST_END"""
    result = obusim.run("script", settings={**own_firmware(obusim, code), **one_message(obusim)})
    assert "ended its test as passed" in result.stdout
    assert result.summary["simulated_s"] == pytest.approx(0.256, abs=1e-5)


def test_firmware_that_can_only_fail_an_assertion_is_no_test(firmware):
    assertions = "JUMP idle\nOUTPUTK 01, TEST_END\nLOAD s0, 02\nOUTPUT s0, TEST_END"
    firmware.edit("core.psm", "idle", "JUMP idle", assertions)
    assert firmware.run(settings={"run.duration_s": 0.2}).summary["rx"]["verified"] > 0


def test_an_edited_include_is_taken_even_by_a_built_in_file(obusim, firmware):
    for path in firmware.folder.glob("*.psm"):
        if path.name not in ("main.psm", "queue.psm"):
            path.unlink()
    firmware.edit("queue.psm", "shed_excess", "VERDICT_QUEUE_FULL", "VERDICT_SKIPPED")
    outcomes = {row["outcome"] for row in firmware.run(settings=OVERLOAD).received}
    assert "skipped" in outcomes and "queue_full" not in outcomes
    listed = json.loads(obusim("config", "--json", "--set", f"controller.firmware={firmware.main}").stdout)
    assert listed["input_files"]["controller.firmware"] == [
        str(firmware.main),
        str(firmware.folder / "queue.psm"),
    ]


def test_firmware_may_have_the_name_of_a_built_in_file(obusim, firmware):
    own = obusim.write("own/dispatch.psm", firmware.main.read_text())
    assert firmware.run(settings={"controller.firmware": own}).summary["rx"]["verified"] > 0


def test_a_broken_link_is_not_replaced_by_a_built_in_file(obusim, firmware):
    (firmware.folder / "queue.psm").unlink()
    (firmware.folder / "queue.psm").symlink_to("moved.psm")
    assert "queue.psm" in obusim("asm", firmware.main, "-o", "image.hex", status=2).stderr


@pytest.mark.parametrize("example", [False, True])
def test_every_enabled_finding_rejects_known_or_not(obusim, checkout, example):
    source = checkout / "sw/examples/polling/polling.psm" if example else "main.psm"
    verdict = "s2" if example else "s0"
    caller = f"CALL judge_findings\nJUMP Z, stay\nOUTPUT {verdict}, 03\nstay: JUMP stay\n"
    obusim.write("judge.psm", f'{caller}INCLUDE "{source}"\n')
    for findings, checks in [*((1 << bit, 0xFF) for bit in range(8)), (0xF0, 0x0F), (0, 0xFF)]:
        ports = [0] * 256
        ports[0x23], ports[0x5B] = findings, checks
        obusim.write("ports.txt", "".join(f"{value:02X}\n" for value in ports))
        written = obusim("iss", "judge.psm", "--ports", "ports.txt").stdout.split()
        assert (written != [] and 0x10 <= int(written[-1], 16) < 0x20) == (findings & checks != 0), findings


@pytest.mark.parametrize("presets", [[], ["script"]])
def test_the_debugger_halts_at_a_stall_and_changes_nothing(obusim, firmware, presets):
    firmware.edit(*STALLS["no_hash"][0])
    settings = {"controller.firmware": firmware.main, **(one_message(obusim) if presets else QUICK)}
    options = [*presets, *obusim.set_options(settings)]
    debugged = obusim("debug", *options, stdin="continue\nprint time < 200ms\nprint EVENT_COUNT\ncontinue\n")
    assert re.search(r"Fault: receive.psm:\d+: the OBU stalled .*COMMAND_LOOKUP", debugged.stdout)
    assert "time < 200ms = 01" in debugged.stdout
    assert debugged.summary == obusim.run(*options).summary


TRACES = {"output.trace": True, "output.instructions": True, "output.ports": True, "output.profile": True}
FAULTY = "OUTPUT s0, WAIT\nOUTPUT s0, SLOT_KIND"


def run_into_out(obusim, settings, status):
    return obusim("run", "script", *obusim.set_options({**one_message(obusim), **settings}), status=status)


@pytest.mark.parametrize(
    ("code", "last_line"), [(FAULTY, "my.psm:3"), (HANGS["jumps"], "my.psm:2")], ids=["fault", "hang"]
)
def test_a_failing_run_writes_its_traces_and_no_figures(obusim, code, last_line):
    result = run_into_out(obusim, {**TRACES, **own_firmware(obusim, code)}, status=1)
    assert result.table("instructions.csv")[-1]["location"] == last_line
    assert json.loads((result.out / "trace.json").read_text())
    assert "$enddefinitions" in (result.out / "trace.vcd").read_text()
    assert "At work" in (result.out / "profile.txt").read_text()
    assert (result.out / "failure.txt").read_text().strip() == result.stderr.splitlines()[-1]
    assert not {"summary.json", "messages.csv"} & {path.name for path in result.out.iterdir()}

    run_into_out(obusim, {}, status=0)
    assert not {"failure.txt", "trace.vcd"} & {path.name for path in result.out.iterdir()}


def test_a_failing_run_keeps_its_traces_apart_from_earlier_results(obusim):
    out = run_into_out(obusim, TRACES, status=0).out
    before = {path: path.read_bytes() for path in out.iterdir()}
    for _ in range(2):
        failed = run_into_out(obusim, {**TRACES, **own_firmware(obusim, FAULTY)}, status=1)
        assert "its traces are in out/failed" in failed.stderr
        assert {path: path.read_bytes() for path in out.iterdir() if path.name != "failed"} == before
        assert failed.table("failed/instructions.csv")[-1]["location"] == "my.psm:3"
