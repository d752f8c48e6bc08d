"""Curves that no engine has go to the engine's host, at a stated cost."""

import pytest

QUIET = {"traffic.neighbours": 1, "traffic.beacon_hz": 2, "traffic.event_hz": 0, "run.duration_s": 2}
VERIFY_MS = 976_000 / 64e3
SIGN_MS = 375_000 / 64e3


def latencies_ms(result, **wanted):
    rows = [row for row in result.messages if wanted.items() <= row.items()]
    assert rows
    return [(int(row["done_ns"]) - int(row["arrival_ns"])) / 1e6 for row in rows]


@pytest.mark.parametrize("crypto", ["openssl", "datapath", "none"])
@pytest.mark.parametrize(
    ("curve", "scale"), [("p384", 1.5**3), ("brainpoolp384r1", 1.5**3), ("c2tnb191v1", (191 / 256) ** 3)]
)
def test_a_job_in_software_costs_the_stated_cycles_times_the_cube_of_its_width(obusim, curve, scale, crypto):
    settings = {**QUIET, "security.curve": curve, "run.crypto": crypto}
    receiving = obusim.run(settings={**settings, "traffic.own_beacon_hz": 0})
    assert f"the glas engine lacks the curve {curve}, so host software" in receiving.stderr
    assert "SOFTWARE: for 100" in receiving.stdout
    assert receiving.summary["engine"]["software_share"] == 1
    assert receiving.summary["area"]["blocks"]["host"] > 0
    for latency in latencies_ms(receiving, cache="hit", outcome="verified"):
        assert 0 < latency - scale * VERIFY_MS < 0.1
    sending = obusim.run(settings={**settings, "traffic.neighbours": 0, "run.duration_s": 0.3})
    for latency in latencies_ms(sending, outcome="signed"):
        assert 0 < latency - scale * SIGN_MS < 0.2


def test_forgeries_on_a_wide_curve_fail_and_its_capture_replays(obusim):
    settings = {"security.curve": "p384", "software.clock_mhz": 6400, "run.duration_s": 0.5}
    air = obusim.run(
        settings={**settings, "traffic.forged_fraction": 0.3, "traffic.own_beacon_hz": 0, "output.pcap": True}
    )
    replay = {"traffic.file": air.out / "air.pcap", "security.trust_anchors": air.out / "ca.oer"}
    outcomes = [row["outcome"] for row in air.received]
    assert {"verified", "bad_signature"} <= set(outcomes)
    again = obusim.run("capture", settings={**replay, "software.clock_mhz": 6400})
    assert all(
        one in (other["outcome"], "in_flight") for one, other in zip(outcomes, again.received, strict=True)
    )
    refused = obusim.run("capture", settings={**replay, "software.fallback": False})
    assert {row["outcome"] for row in refused.received} == {"unsupported"}


def test_an_engine_of_the_pool_that_has_the_curve_goes_before_software(obusim):
    summary = obusim.run(
        settings={**QUIET, "security.curve": "c2tnb191v1", "engine.pool": ["glas", "wolkerstorfer"]}
    ).summary
    assert summary["engine"]["software_share"] == 0 and summary["engine"]["pool"]["glas"]["utilisation"] == 0


def test_the_energy_of_a_run_with_software_is_the_hosts(obusim):
    on_engine, on_host = (
        obusim.run(settings={**QUIET, "security.curve": curve}).summary["energy"]["blocks_mj"]
        for curve in ("p256", "p384")
    )
    assert on_engine["host"] == 0 < on_engine["engine"]
    assert on_host["engine"] == 0 < on_host["host"]
