"""Traffic that starts as it goes on, replays that keep their clock, and tables with thousands separators."""

import struct
from collections import Counter

import pytest

FRESHNESS = {"security.checks": "freshness"}
QUICK = {"run.crypto": "none", "cache.entries": 1024}


def arrivals_by_period(result, seconds):
    return Counter(int(row["arrival_ns"]) // int(seconds * 1e9) for row in result.received)


def test_congestion_control_changes_nothing_on_a_channel_with_room(obusim):
    settings = {**QUICK, "run.duration_s": 3}
    controlled = obusim.run("jam", "etsi", "huang", settings=settings)
    free = obusim.run("jam", "etsi", "huang", settings={**settings, "traffic.congestion_control": False})
    assert controlled.summary["rx"]["outcomes"]["unknown_signer"] == 0
    assert controlled.messages == free.messages


@pytest.mark.parametrize(
    ("profile", "settings"),
    [
        ("etsi", {"traffic.speed_kmh": 150, "traffic.neighbours": 500}),
        ("etsi", {"traffic.speed_kmh": 40, "traffic.neighbours": 300}),
        ("etsi", {"traffic.speed_kmh": 150, "traffic.neighbours": 200, "traffic.flood_hz": 700}),
        ("sae", {"traffic.neighbours": 400}),
    ],
)
def test_senders_start_at_the_rate_that_congestion_control_keeps(obusim, profile, settings):
    result = obusim.run(profile, settings={**QUICK, **settings, "run.duration_s": 9})
    frames = arrivals_by_period(result, 1.5)
    assert frames[0] == pytest.approx((frames[4] + frames[5]) / 2, rel=0.04)


def test_the_city_starts_with_vehicles_waiting_at_its_crossings(obusim):
    settings = {
        **QUICK,
        "traffic.neighbours": 300,
        "traffic.congestion_control": False,
        "channel.model": "ideal",
    }

    def rate(start_s):
        window = {"run.warmup_s": start_s, "run.duration_s": start_s + 2}
        runs = [
            obusim.run("city", "etsi", settings={**settings, **window, "run.seed": seed}) for seed in (1, 2)
        ]
        return sum(run.summary["rx"]["offered"] for run in runs)

    # A waiting vehicle sends once a second. 36 s later the OBU stands at the same place in the next block.
    assert rate(0) == pytest.approx(rate(36), rel=0.06)


@pytest.fixture(scope="module")
def recording(shared_obusim):
    settings = {
        "traffic.neighbours": 1,
        "traffic.beacon_hz": 2,
        "traffic.own_beacon_hz": 0,
        "output.pcap": True,
    }
    return shared_obusim.run(settings={**settings, "run.duration_s": 6}).out / "air.pcap"


def outcomes(result):
    return Counter(row["outcome"] for row in result.received)


@pytest.mark.parametrize("speed", [0.1, 100, 2000])
def test_the_clock_keeps_pace_with_a_replay(obusim, recording, speed):
    result = obusim.run(
        "capture", settings={**FRESHNESS, "traffic.file": recording, "traffic.replay_speed": speed}
    )
    assert set(outcomes(result)) == {"verified"}
    assert "replay_speed" not in result.stderr


def test_a_replay_too_fast_for_the_clock_gets_a_warning(obusim, recording):
    settings = {"traffic.file": recording, "traffic.replay_speed": 1e6}
    assert "traffic.replay_speed" in obusim.run("capture", settings={**settings, **FRESHNESS}).stderr


def test_stale_frames_stay_stale_in_a_fast_replay(obusim):
    first = obusim.run(settings={"traffic.stale_fraction": 0.3, "run.duration_s": 0.5, "output.pcap": True})
    settings = {**FRESHNESS, "traffic.file": first.out / "air.pcap", "traffic.replay_speed": 10}
    assert (
        outcomes(obusim.run("capture", "huang", settings=settings))["stale"] == outcomes(first)["stale"] > 0
    )


def test_a_long_gap_in_a_recording_makes_nothing_stale(obusim):
    obusim.write("days.csv", "time_s,sender\n0,a\n1,a\n3700,a\n3701,a\n")
    first = obusim.run("script", settings={"traffic.file": "days.csv", "output.pcap": True})
    result = obusim.run("capture", settings={**FRESHNESS, "traffic.file": first.out / "air.pcap"})
    assert outcomes(result) == {"verified": 4}
    assert result.summary["simulated_s"] < 4


def test_a_clock_that_is_set_late_makes_only_the_frames_before_it_stale(obusim, recording):
    content = bytearray(recording.read_bytes())
    struct.pack_into("=I", content, 24, 5)
    result = obusim.run("capture", settings={**FRESHNESS, "traffic.file": obusim.write("late.pcap", content)})
    assert [row["id"] for row in result.received if row["outcome"] != "verified"] == ["1"]


@pytest.mark.parametrize(
    ("preset", "table", "place"),
    [
        ("script", "time_ms;sender\n0,5;a\n1.300;a\n", '3: time_ms is "1.300"'),
        ("script", "time_ms;sender\n1.300;a\n0,5;a\n", '2: time_ms is "1.300"'),
        ("script", "time_ms\tsender\n900\ta\n1,300\ta\n", '3: time_ms is "1,300"'),
        ("script", "time_ms;sender;distance_m\n0,5;a;1.300\n", '2: distance_m is "1.300"'),
        ("sumo", "time;id;x;y\n0;a;1.300;0\n1;a;1.310;0\n2;a;1.320;0\n3;a;1.330;0,5\n", '2: x is "1.300"'),
        ("sumo", "time;id;x;y\n0;a;999.5;0\n1;a;1,010;0\n", '3: x is "1,010"'),
        ("sumo", "time;id;x;y\n1.000;a;0,5;0\n1.001;a;10,5;0\n", '2: time is "1.000"'),
    ],
)
def test_a_thousands_separator_is_never_read_as_a_decimal_mark(obusim, preset, table, place):
    obusim.write("table.csv", table)
    # With a named ego and a duration, only the start of a trace is read.
    short = ["--set=traffic.ego=a", "--set=run.duration_s=0.5"] if preset == "sumo" else []
    assert f"table.csv:{place}" in obusim.refusal("run", preset, "--set=traffic.file=table.csv", *short)


def test_a_trace_with_three_decimals_throughout_is_read(obusim):
    rows = [f"{t}.000;{car};{t + x}.000;5.000;1.000\n" for t in (1, 2) for car, x in (("a", 0), ("b", 100))]
    obusim.write("fcd.csv", "time;id;x;y;speed\n" + "".join(rows))
    assert (
        obusim.run("sumo", settings={"traffic.file": "fcd.csv"}).summary["source"]["neighbours"]["max"] == 1
    )
