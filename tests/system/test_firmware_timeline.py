"""trace.json and trace.vcd show the running routine and the interrupt, as the port trace has them."""

import json
import re
from bisect import bisect_right

import pytest

TRACED = {"output.trace": True, "output.ports": True}


def run(obusim, settings):
    script = obusim.write("script.csv", "time_ms,sender\n1,a\n2,own\n")
    return obusim.run("script", settings={"traffic.file": script, **settings})


def nanoseconds(microseconds):
    return round(1000 * microseconds)


def events_of(result):
    return json.loads((result.out / "trace.json").read_text())["traceEvents"]


def track(result, name):
    events = events_of(result)
    (tid,) = [
        event["tid"] for event in events if event["name"] == "thread_name" and event["args"]["name"] == name
    ]
    slices = [event for event in events if event["ph"] == "X" and event["tid"] == tid]
    return [(nanoseconds(one["ts"]), nanoseconds(one["ts"] + one["dur"]), one["name"]) for one in slices]


def waveform(result, name):
    header, body = (result.out / "trace.vcd").read_text().split("$enddefinitions $end")
    code = re.search(rf"(\w+) {name} \$end", header)[1]
    changes, now = [], 0
    for line in body.splitlines():
        if line.startswith("#"):
            now = int(line[1:]) // 1000
        elif value := re.fullmatch(rf"b?([01]+) ?{code}", line):
            changes.append((now, int(value[1], 2)))
    return changes


def length(spans):
    return sum(end - start for start, end, _ in spans)


def test_each_access_lies_in_its_routine_and_the_routines_fill_the_controllers_work(obusim):
    result = run(obusim, TRACED)
    routines = track(result, "firmware")
    assert length(routines) == length(track(result, "controller")) > 0

    def routines_at(**wanted):
        times = [float(row["time_ns"]) for row in result.table("ports.csv") if wanted.items() <= row.items()]
        return {routines[bisect_right(routines, (time, 1e18)) - 1][2] for time in times}

    assert routines_at(register="VERDICT") == {"give_verdict"}
    assert routines_at(register="EVENT_UNIT") == {"on_interrupt"}
    assert routines_at(event="interrupt_ack") == {"interrupt entry"}
    shown = {time: value.to_bytes(40).lstrip(b"\0").decode() for time, value in waveform(result, "routine")}
    assert shown[routines[-1][1]] == ""
    assert all(shown.get(start, name) == name for start, _, name in routines)
    assert set(shown.values()) == {"", *(name for *_, name in routines)}


def test_the_interrupt_rises_and_falls_as_in_the_port_trace(obusim):
    result = run(obusim, TRACED)
    levels = {"interrupt_rise": 1, "interrupt_fall": 0}
    expected = [(0, 0)]
    for row in result.table("ports.csv"):
        if levels.get(row["event"], expected[-1][1]) != expected[-1][1]:
            expected.append((int(float(row["time_ns"])), levels[row["event"]]))
    counter = [event for event in events_of(result) if event["name"] == "interrupt"]
    assert len(expected) > 10
    assert sorted((nanoseconds(one["ts"]), one["args"]["request"]) for one in counter) == sorted(expected)
    assert waveform(result, "interrupt") == expected


def test_tracing_changes_no_message_and_an_idle_loop_is_a_gap(obusim, checkout):
    polling = {"controller.firmware": checkout / "sw/examples/polling/polling.psm"}
    traced = run(obusim, {**polling, "output.trace": True})
    assert traced.messages == run(obusim, polling).messages
    assert 0 < length(track(traced, "firmware")) == length(track(traced, "controller")) < 100_000


def test_a_storm_is_named_and_not_charged_to_one_routine(obusim):
    source = "ENABLE INTERRUPT\nrest: JUMP rest\nADDRESS 3FF\nRETURNI ENABLE\n"
    settings = {"controller.firmware": obusim.write("storm.psm", source), "run.duration_s": 0.01}
    routines = track(run(obusim, {**settings, "output.trace": True}), "firmware")
    assert {name for *_, name in routines} >= {"interrupt entry", "interrupt vector", "interrupt storm"}
    assert length([span for span in routines if span[2] == "interrupt storm"]) > 0.9 * length(routines)


@pytest.mark.parametrize("start_s", [0, 0.002])
def test_the_routines_keep_to_the_window_and_end_at_their_limit(obusim, start_s):
    result = run(obusim, {"output.trace": True, "output.trace_start_s": start_s, "output.firmware_rows": 20})
    routines = track(result, "firmware")
    assert len(routines) == 20
    assert start_s * 1e9 <= routines[0][0] < start_s * 1e9 + 10_000
    assert "the traces show no routines after" in result.stderr
