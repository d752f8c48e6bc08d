"""Engines of several types in one OBU."""

import struct

import pytest

LOAD = {"traffic.neighbours": 60, "run.duration_s": 1, "run.crypto": "none"}
NO_OWN = {"traffic.own_beacon_hz": 0}


def figures(result):
    return {name: value for name, value in result.summary.items() if name != "config"}


def records(capture):
    """Each frame of a little-endian pcap file, with its stamp."""
    data, place = capture.read_bytes(), 24
    while place < len(data):
        seconds, fraction, size, _ = struct.unpack_from("<4I", data, place)
        yield (seconds, fraction), data[place : place + 16 + size]
        place += 16 + size


def test_a_pool_of_one_type_is_that_many_engines_at_any_clock(obusim):
    for clock in ({}, {"engine.clock_mhz": 20}):
        counted = obusim.run(settings={**LOAD, **clock, "engine.type": "choi", "engine.count": 3})
        pooled = obusim.run(settings={**LOAD, **clock, "engine.pool": ["choi"] * 3})
        assert figures(pooled) == figures(counted)


def test_a_mixed_pool_has_the_sum_of_its_engines_capacities_each_at_its_own_clock(obusim):
    flood = {**LOAD, **NO_OWN, "traffic.source": "poisson", "traffic.rate_hz": 1500, "traffic.neighbours": 2}
    flood |= {"run.duration_s": 4, "run.warmup_s": 1}

    def verified(pool):
        """A full queue is served from the warm-up, and as long a one is left at the end."""
        rx = obusim.run(settings={**flood, "engine.pool": pool}).summary["rx"]
        return rx["verified"] + rx["outcomes"]["in_flight"]

    assert verified(["glas", "choi"]) == pytest.approx(verified(["glas"]) + verified(["choi"]), rel=0.02)


def test_an_engine_that_lacks_the_curve_gets_no_job_and_loses_no_message(obusim):
    summary = obusim.run(settings={**LOAD, "engine.pool": ["wolkerstorfer", "huang"]}).summary
    assert summary["engine"]["pool"]["wolkerstorfer"] == {"count": 1, "utilisation": 0}
    assert summary["rx"]["loss"] == 0 and summary["tx"]["signed"] >= 9
    assert summary["area"]["blocks"]["engine"] == pytest.approx(sum(summary["area"]["pool"].values()))


def test_the_bottleneck_is_the_engine_if_the_only_one_that_has_the_curve_is_saturated(obusim):
    result = obusim.run(settings={**LOAD, "engine.pool": ["glas", "huang"], "security.curve": "p224"})
    summary = result.summary
    assert "the busiest type of engine" in " ".join(result.stdout.split())
    assert summary["engine"]["pool"]["glas"]["utilisation"] > 0.99
    assert summary["bottleneck"] == "engine" and summary["findings"]["overloaded"]


def test_each_curve_of_a_capture_finds_its_engine_while_the_other_is_busy(obusim, firmware):
    air = {**NO_OWN, "run.duration_s": 1, "output.pcap": True}
    slow = obusim.run("huang", settings={**air, "traffic.neighbours": 2})
    fast = obusim.run("wolkerstorfer", settings={**air, "traffic.neighbours": 3, "run.seed": 2})
    frames = sorted([*records(slow.out / "air.pcap"), *records(fast.out / "air.pcap")])
    header = (slow.out / "air.pcap").read_bytes()[:24]
    obusim.write("both.pcap", header + b"".join(frame for _, frame in frames))
    anchors = [str(run.out / "ca.oer") for run in (slow, fast)]
    settings = {"traffic.file": "both.pcap", "security.trust_anchors": anchors, "queue.lookahead": 8}
    result = obusim.run(
        "capture", settings={**settings, **firmware, "engine.pool": ["vliegen", "wolkerstorfer"]}
    )
    assert [row["outcome"] for row in result.received] == ["verified"] * len(frames)
    done = [int(row["done_ns"]) for row in result.received]
    assert done != sorted(done), "no message waits for an engine that it does not need"


def test_a_saved_config_takes_a_pool_and_leaves_its_old_clock_behind(obusim):
    obusim.write("saved.toml", obusim("config").stdout)
    result = obusim.run("saved.toml", settings={**LOAD, "engine.pool": ["huang", "choi"]})
    assert result.stdout.startswith("1 huang engine at ") and " and 1 choi engine at 100 MHz" in result.stdout
    obusim.write("again.toml", obusim("config", "--set", "engine.pool=[huang, choi, huang]").stdout)
    again = obusim.run("again.toml", settings=LOAD)
    assert again.stderr == "" and again.summary["engine"]["pool"]["huang"]["count"] == 2


def test_a_pool_that_cannot_do_the_job_is_refused(obusim):
    settings = {"engine.pool": "glas,choi", "security.curve": "c2tnb191v1", "software.fallback": False}
    refusal = obusim.refusal("run", *obusim.set_options(settings))
    assert "the glas and choi engines lack the curve c2tnb191v1" in refusal
    assert "at most 32" in obusim.refusal("run", "--set", "engine.pool=" + ",".join(["glas", "choi"] * 17))
