"""`rx.design_loss` against a second run on an OBU that lacks nothing, and `run --fail-fast`."""

import pytest

AMPLE = {"engine.type": "huang", "engine.count": 4, "cache.entries": 4096, "queue.depth": 128}
AMPLE |= {"security.replay_entries": 8192}
ROAD = {"run.crypto": "none", "run.duration_s": 3, "run.warmup_s": 0.2, "traffic.neighbours": 30}
ROAD |= {"traffic.mean_contact_s": 4, "traffic.pseudonym_change_s": 5}


def lost_by_design(summary):
    return summary["rx"]["design_loss"] * (summary["rx"]["honest"] - summary["rx"]["in_flight"])


def assert_design_loss_is_what_an_ample_obu_spares(obusim, configs, load, design):
    ample = obusim.run(*configs, settings=load | AMPLE)
    assert ample.summary["rx"]["design_loss"] == 0 < ample.summary["rx"]["loss"]
    passed = {row["id"] for row in ample.received if row["outcome"] == "verified"}
    small = obusim.run(*configs, settings=load | AMPLE | design)
    spared = [
        row
        for row in small.received
        if row["id"] in passed
        and row["outcome"] not in ("verified", "in_flight")
        and int(row["arrival_ns"]) >= 1e9 * load.get("run.warmup_s", 0)
    ]
    assert len(spared) > 20
    assert lost_by_design(small.summary) == pytest.approx(len(spared), abs=1)


@pytest.mark.parametrize("certificates", ["explicit", "implicit"])
@pytest.mark.parametrize(
    "design",
    [
        {"cache.entries": 12},
        {"engine.type": "glas", "engine.count": 1, "queue.depth": 4},
        {"engine.type": "glas", "engine.count": 2, "queue.policy": "nearest", "queue.max_wait_ms": 30},
        {"security.replay_entries": 1, "engine.type": "choi", "queue.policy": "newest", "engine.count": 2},
    ],
    ids=["cache", "engine", "wait", "replay"],
)
def test_design_loss_is_what_an_ample_obu_would_have_verified(obusim, design, certificates):
    load = ROAD | {"traffic.certificates": certificates}
    assert_design_loss_is_what_an_ample_obu_spares(obusim, ["sae"], load, design)


def test_a_captures_unsigned_frames_are_no_fault_of_the_design(obusim):
    recording = ROAD | {"run.crypto": "openssl", "run.duration_s": 1.5, "traffic.unsecured_fraction": 0.4}
    recording |= {"output.pcap": True, "traffic.own_beacon_hz": 0}
    made = obusim.run("huang", settings=recording).out
    load = {"traffic.file": made / "air.pcap", "security.trust_anchors": made / "ca.oer"}
    slow = {"engine.type": "glas", "engine.count": 1, "queue.depth": 2}
    assert_design_loss_is_what_an_ample_obu_spares(obusim, ["capture"], load, slow)
    assert "0% by the design" in obusim.run("capture", "--require=latency<50", settings=load | AMPLE).stdout


def test_a_curve_that_the_design_lacks_is_its_fault(obusim):
    made = obusim.run("huang", settings={"run.duration_s": 0.5, "output.pcap": True}).out
    load = {"traffic.file": made / "air.pcap", "engine.type": "custom", "engine.custom.curves": "p224"}
    load |= {"software.fallback": False, "security.curve": "p224"}
    rx = obusim.run("capture", settings=load).summary["rx"]
    assert rx["outcomes"]["unsupported"] == rx["offered"] and rx["design_loss"] == 1


@pytest.mark.parametrize(
    ("depth", "conditions", "figure"),
    [(8, ["latency<1000"], "rx.design_loss"), (240, ["latency<20", "loss<0.9"], "latency_ms.rx.p99")],
)
def test_a_run_that_fails_fast_stops_early_and_would_have_failed(obusim, depth, conditions, figure):
    settings = ROAD | {"run.duration_s": 10, "queue.depth": depth}
    require = [f"--require={condition}" for condition in conditions]
    stopped = obusim.run(*require, "--fail-fast", settings=settings, status=1)
    assert stopped.summary["stopped_by"] == figure and stopped.summary["simulated_s"] < 2
    assert f"the limit on {figure} can no longer hold" in stopped.stderr
    assert f"{figure} is " in obusim.run(*require, settings=settings, status=1).stderr


def test_a_bad_start_does_not_stop_a_run_that_meets_its_limit_in_the_end(obusim):
    settings = {"run.crypto": "none", "run.duration_s": 20, "traffic.neighbours": 100, "cache.entries": 256}
    early = obusim.run("choi", settings=settings | {"engine.count": 5, "run.duration_s": 0.5}).summary
    assert early["rx"]["design_loss"] > 0.05
    whole = obusim.run(
        "choi", "--require=design_loss<0.01", "--fail-fast", settings=settings | {"engine.count": 5}
    )
    assert (whole.summary["simulated_s"], whole.summary["stopped_by"]) == (20, None)


def test_a_capture_is_as_far_along_as_it_has_been_played_not_as_it_has_been_read(obusim):
    road = {"run.threads": 2, "traffic.neighbours": 100, "cache.entries": 256, "output.messages": False}
    made = obusim.run("huang", settings=road | {"run.duration_s": 20, "output.pcap": True}).out
    replay = {"run.crypto": "none", "traffic.file": made / "air.pcap", "cache.entries": 256}
    arguments = ("capture", "choi", "--require=design_loss<0.01", "--fail-fast")
    assert obusim.run(*arguments, settings=replay | {"engine.count": 6}).summary["stopped_by"] is None
    assert obusim.run(*arguments, settings=replay, status=1).summary["simulated_s"] < 2
