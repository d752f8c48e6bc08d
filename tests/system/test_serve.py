"""`obusim serve`: OBUs in lock step with another simulator."""

import json
import random
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SECOND = 10**9
# More than the default OBU can verify, so that queueing and dropping decide the times.
ROAD = {
    "run.duration_s": 1,
    "output.pcap": True,
    "traffic.profile": "etsi",
    "traffic.neighbours": 20,
    "traffic.own_beacon_hz": 0,
    "traffic.forged_fraction": 0.1,
    "traffic.malformed_fraction": 0.05,
    "traffic.replay_fraction": 0.1,
    "traffic.replay_delay_ms": 100,
    "traffic.event_hz": 10,
}


class Air:
    """A capture, on the time axis of its replay."""

    def __init__(self, folder):
        self.file, self.anchors = folder / "air.pcap", folder / "ca.oer"
        content, place, stamped = self.file.read_bytes(), 24, []
        while place < len(content):
            seconds, nanoseconds, size, _ = struct.unpack_from("=IIII", content, place)
            stamped.append((seconds * SECOND + nanoseconds, content[place + 16 : place + 16 + size].hex()))
            place += 16 + size
        self.start_ns = stamped[0][0] // 1000 * 1000
        self.frames = [(stamp - self.start_ns, frame) for stamp, frame in stamped]

    def epoch(self, delay_ns=0):
        return {"epoch_s": (self.start_ns - delay_ns) / SECOND}

    def lines(self, obu, delay_ns=0):
        return [
            {"obu": obu, "id": number, "time_ns": time + delay_ns, "frame": frame}
            for number, (time, frame) in enumerate(self.frames, 1)
        ]

    def replayed(self, obusim, *presets, settings=None):
        more = {"traffic.file": self.file, "traffic.source": "pcap", "run.duration_s": 5}
        rows = obusim.run(*presets, settings={**(settings or {}), **more}).received
        return {int(row["id"]): (row["outcome"], int(row["done_ns"])) for row in rows}


@pytest.fixture(scope="module")
def air(shared_obusim):
    return Air(shared_obusim.run(settings=ROAD).out)


def serve(obusim, lines, *presets, settings=None, status=0):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    result = obusim("serve", *presets, *obusim.set_options(settings or {}), stdin=text, status=status)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def decided(answers, obu, delay_ns=0):
    return {
        a["id"]: (a["outcome"], a["done_ns"] - delay_ns)
        for a in answers
        if "outcome" in a and a["obu"] == obu
    }


def in_steps(lines, times):
    """Each advance comes after the frames that are due before it."""
    steps = [{"advance_ns": time} for time in times]
    return sorted(steps + lines, key=lambda line: line.get("time_ns", line.get("advance_ns")))


@pytest.mark.parametrize(
    ("presets", "settings"),
    [
        (["capture"], {}),
        (["capture", "huang"], {"run.timing": "at", "engine.count": 2, "cache.entries": 4}),
        (
            ["capture"],
            {"run.crypto": "none", "controller.firmware": ROOT / "sw/examples/polling/polling.psm"},
        ),
        ([], {"queue.depth": 4, "traffic.pseudonym_change_s": 0.3}),
    ],
)
@pytest.mark.parametrize("steps", [0, 3000])
def test_a_capture_gets_the_outcomes_and_times_of_a_run(obusim, air, presets, settings, steps):
    settings = {**settings, "security.trust_anchors": air.anchors}
    expected = air.replayed(obusim, *presets, settings=settings)
    assert len({outcome for outcome, _ in expected.values()}) >= 3
    times = [*random.Random(1).sample(range(2 * SECOND), steps), 5 * SECOND]
    answers, _ = serve(obusim, [air.epoch(), *in_steps(air.lines("a"), times)], *presets, settings=settings)
    assert decided(answers, "a") == expected


def test_each_ethernet_capture_from_the_field_gets_the_outcomes_and_times_of_a_run(obusim, reference):
    checks = {"security.checks": ["validity", "permissions", "replay"]}
    files = [file for file in sorted((reference / "v2x").rglob("*.pcap")) if file.stat().st_size < 200_000]
    compared = 0
    for file in files:
        content, place, frames = file.read_bytes(), 24, {}
        if (content[:4], content[20:24]) != (b"\xd4\xc3\xb2\xa1", b"\1\0\0\0"):
            continue
        while place + 16 <= len(content):
            seconds, microseconds, size, _ = struct.unpack_from("<IIII", content, place)
            frames[len(frames) + 1] = (
                seconds * SECOND + microseconds * 1000,
                content[place + 16 :][:size].hex(),
            )
            place += 16 + size
        run = obusim.run("capture", settings={**checks, "traffic.file": file}, status=None)
        if run.status != 0 or "jump" in run.stderr or "snap length" in run.stderr:
            continue
        played = {int(row["id"]): row for row in run.received}
        start = min(frames[number][0] for number in played)
        lines = [
            {"obu": "a", "id": n, "time_ns": frames[n][0] - start, "frame": frames[n][1]}
            for n in sorted(played)
        ]
        lines = [{"epoch_s": start / SECOND}, *lines, {"advance_ns": 10**6 * SECOND}]
        answers, _ = serve(obusim, lines, "capture", settings=checks)
        assert decided(answers, "a") == {
            n: (row["outcome"], int(row["done_ns"])) for n, row in played.items()
        }, file
        compared += 1
    assert compared > 3


def test_a_message_is_answered_by_the_first_advance_that_reaches_its_time(obusim, air):
    expected = air.replayed(obusim, "capture")
    times = sorted(
        {done + step for _, done in expected.values() for step in (-1, 0)} | {t for t, _ in air.frames}
    )
    answers, _ = serve(obusim, [air.epoch(), *in_steps(air.lines("a"), times)], "capture")
    assert decided(answers, "a") == expected
    assert [answer for answer in answers if "outcome" not in answer] == [{"time_ns": time} for time in times]
    for place, answer in enumerate(answers):
        if "outcome" in answer:
            assert next(a["time_ns"] for a in answers[place:] if "time_ns" in a) == answer["done_ns"]


def test_obus_come_and_go_at_any_time_and_do_not_disturb_each_other(obusim, air):
    expected = air.replayed(obusim, "capture")
    delays = {
        "first": 0,
        'an "odd" näme': 7000,
        "later": SECOND // 3 // 1000 * 1000,
        "next day": 90_000 * SECOND,
    }
    frames = [line for name, delay in delays.items() for line in air.lines(name, delay)]
    lines = in_steps(frames, [*range(0, 5 * SECOND, 10**7), 90_005 * SECOND])
    again = 90_010 * SECOND
    lines += [{"remove": "first"}, *air.lines("first", again), {"advance_ns": again + 5 * SECOND}]
    answers, _ = serve(obusim, lines, "capture")
    before = answers[: answers.index({"time_ns": 90_005 * SECOND})]
    for name, delay in delays.items():
        assert decided(before, name, delay) == expected, name
    assert decided(answers[len(before) :], "first", again) == expected
    done = [answer["done_ns"] for answer in answers if "outcome" in answer]
    assert done == sorted(done)


def test_frames_may_be_sent_ahead_and_in_any_order(obusim, air):
    lines = sorted(air.lines("a"), key=lambda line: -line["time_ns"])
    answers, _ = serve(obusim, [*lines, {"advance_ns": SECOND // 2}, {"advance_ns": 5 * SECOND}], "capture")
    assert decided(answers, "a") == air.replayed(obusim, "capture")


def test_the_epoch_sets_the_clock_by_which_messages_are_stale(obusim, air):
    def outcomes(epoch):
        lines = [epoch, *air.lines("a"), {"advance_ns": 5 * SECOND}]
        answers, _ = serve(obusim, lines, settings={"security.trust_anchors": air.anchors})
        return {outcome for outcome, _ in decided(answers, "a").values()}

    assert "verified" in outcomes(air.epoch())
    assert "verified" not in outcomes(air.epoch(-3600 * SECOND))


def test_the_nearest_policy_goes_by_the_position_that_a_frame_brings(obusim, air):
    def fates(**position):
        lines = [*({**line, **position} for line in air.lines("a")), {"advance_ns": 5 * SECOND}]
        return decided(serve(obusim, lines, "capture", settings={"queue.policy": "nearest"})[0], "a")

    assert fates(latitude_deg=0, longitude_deg=0) != fates()


def test_a_bad_line_gets_an_error_line_and_changes_nothing(obusim, air):
    first, *rest = air.lines("a", 1000)
    bad = [
        ("not json", "not one JSON object"),
        ("[" * 100_000, "not one JSON object"),
        ('{"advance_ns": 5000}\0', "not one JSON object"),
        ("7", "not one JSON object"),
        (" " * 300_000 + "{}", "longer than the limit"),
        ({}, "none of"),
        ({"advance_ns": 999}, "has passed"),
        ({"advance_ns": -1}, "from 0 to"),
        ({"advance_ns": 1e300}, "from 0 to"),
        ({"advance_ns": 2000.5}, "whole number"),
        ({"advance_ns": "2000"}, "must be a number"),
        ({"advance_ns": 2000, "obu": "a"}, 'takes no key "obu"'),
        ({"epoch_s": 5}, "before the first frame"),
        ({"remove": "b"}, "no OBU"),
        ({"remove": "a"}, "not decided"),
        ({**first, "time_ns": 0}, "has passed"),
        ({**first, "frame": "abc"}, "hex digits"),
        ({**first, "frame": "ff" * 12 + "0806" + "00" * 28}, "no V2X packet"),
        ({**first, "frame": ""}, "no V2X packet"),
        ({**first, "obu": "x" * 257}, "1 to 256 bytes"),
        ({**first, "id": [1]}, '"id" must be'),
        ({**first, "time_n": 1}, 'did you mean "time_ns"'),
        ({**first, "latitude_deg": 1}, 'lacks "longitude_deg"'),
    ]
    start = ["\ufeff" + json.dumps(first) + "\r", "", {"advance_ns": 1000}]
    lines = [*start, *(line for line, _ in bad), *rest, {"advance_ns": 5 * SECOND}]
    answers, _ = serve(obusim, lines, "capture")
    errors = [answer for answer in answers if "error" in answer]
    assert [error["line"] for error in errors] == list(range(4, 4 + len(bad)))
    for error, (_, cause) in zip(errors, bad, strict=True):
        assert cause in error["error"]
    assert (errors[-1]["obu"], errors[-1]["id"]) == ("a", 1)
    assert decided(answers, "a", 1000) == air.replayed(obusim, "capture")


def test_the_number_of_obus_is_limited_and_undecided_frames_are_pointed_out(obusim, air):
    answers, warnings = serve(obusim, [air.lines(f"car{n}")[0] for n in range(2001)], "capture")
    assert [(answer["line"], "limit of 2000" in answer["error"]) for answer in answers] == [(2001, True)]
    assert "2000 of the frames not decided" in warnings


def test_a_firmware_fault_names_its_obu_and_ends_the_serving(obusim, air):
    settings = {"controller.firmware": obusim.write("bad.psm", "RETURN\n")}
    lines = [air.lines("car")[0], {"advance_ns": SECOND}, {"advance_ns": 2 * SECOND}]
    answers, _ = serve(obusim, lines, "capture", settings=settings, status=1)
    assert len(answers) == 1
    assert re.match(r'OBU "car": .*bad.psm:1', answers[0]["error"])


def test_a_bad_config_is_refused_before_any_line(obusim):
    assert "absent.oer" in obusim.refusal("serve", "--set=security.trust_anchors=absent.oer")


@pytest.mark.skipif(
    not (Path("/usr/include/ns3/simulator.h").exists() and shutil.which("cmake")), reason="needs libns3-dev"
)
def test_the_nodes_of_ns3_wait_for_their_obus(obusim):
    build = obusim.folder / "build"
    subprocess.run(["cmake", "-S", ROOT / "examples/ns3", "-B", build], check=True)
    subprocess.run(["cmake", "--build", build], check=True)
    quiet = {"traffic.own_beacon_hz": 0, "traffic.event_hz": 0, "traffic.pseudonym_change_s": 0}
    out = obusim.run(settings={**quiet, "run.duration_s": 2, "output.pcap": True}).out

    def figures(engine):
        server = [obusim.program, "serve", engine, f"--set=security.trust_anchors={out / 'ca.oer'}"]
        command = [build / "obu_road", out / "air.pcap", *server]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
        return {name: float(value) for name, value in map(str.split, done.stdout.splitlines())}

    slow, fast = figures("glas"), figures("huang")
    for road in (slow, fast):
        assert road["sent"] == len(Air(out).frames)
        assert (
            road["verified"]
            == road["received"]
            == pytest.approx(road["sent"] * (road["nodes"] - 1), rel=0.05)
        )
    # The engine of Glas et al. alone takes about 9 ms.
    assert slow["mean_wait_ms"] > 9 > 3 * fast["mean_wait_ms"] > 0
