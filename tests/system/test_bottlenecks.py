"""Saturated throughput against what each block's cycles allow, and the summary's name for the limit."""

import re

import pytest

SATURATED = {
    "run.crypto": "none",
    "run.duration_s": 1.5,
    "run.warmup_s": 0.5,
    "traffic.source": "poisson",
    "traffic.rate_hz": 4000,
    "traffic.own_beacon_hz": 0,
    "traffic.event_hz": 0,
    "traffic.mean_contact_s": 0,
    "traffic.pseudonym_change_s": 0,
    "output.messages": False,
    "engine.type": "custom",
}


def test_a_pipelined_engine_takes_a_job_each_interval_and_each_job_takes_its_full_time(obusim):
    pipeline = {"engine.custom.verify_cycles": 200_000, "engine.custom.pipeline_interval": 25_000}
    summary = obusim.run(settings={**SATURATED, **pipeline}).summary
    assert summary["throughput_per_s"]["verified"] == pytest.approx(50e6 / 25_000, rel=0.002)
    assert summary["utilisation"]["engine"] == pytest.approx(1, abs=0.002)
    light = obusim.run(settings={**SATURATED, **pipeline, "traffic.rate_hz": 20}).summary
    assert light["latency_ms"]["rx_stages"]["engine"] == pytest.approx(4, rel=0.01)


def test_a_pipeline_deeper_than_firmware_can_number_is_refused(obusim):
    settings = {"engine.type": "custom", "engine.custom.pipeline_interval": 10}
    assert "longer pipeline interval" in obusim.refusal("run", *obusim.set_options(settings))


def test_lookahead_hides_firmware_and_hash_behind_the_engine(obusim):
    fast = {**SATURATED, "traffic.rate_hz": 20_000, "run.duration_s": 0.3, "run.warmup_s": 0.1}
    fast["engine.custom.verify_cycles"] = 3000
    plain, ahead = (obusim.run(settings={**fast, "queue.lookahead": n}).summary for n in (0, 1))
    assert plain["utilisation"]["engine"] < 0.85 < 0.9 < ahead["utilisation"]["engine"]


@pytest.mark.parametrize("timing", ["lt", "at"])
@pytest.mark.parametrize(
    ("key", "mhz", "block"),
    [
        ("hash.clock_mhz", 0.5, "hash"),
        ("controller.clock_mhz", 1, "controller"),
        ("busnoc.small_clock_mhz", 0.2, "noc_small"),
        ("dna.clock_mhz", 0.5, "parser"),
    ],
)
def test_with_engines_to_spare_the_summary_names_the_shared_block_that_is_slow(
    obusim, key, mhz, block, timing
):
    engines = {"engine.custom.verify_cycles": 5000, "engine.count": 8}
    summary = obusim.run(settings={**SATURATED, **engines, key: mhz, "run.timing": timing}).summary
    assert summary["bottleneck"] == block
    assert summary["utilisation"][block] > 0.99
    assert summary["findings"]["overloaded"]


@pytest.mark.parametrize(
    ("settings", "block"),
    [
        ({"controller.clock_mhz": 3}, "controller"),
        ({"hash.clock_mhz": 3}, "hash"),
        # A short message is fewer bytes than its signer's cache entry.
        ({"dna.clock_mhz": 5, "dna.width_bits": 8}, "cache"),
        ({"dna.clock_mhz": 5, "dna.width_bits": 8, "traffic.payload_bytes": 400}, "dna"),
        (
            {
                "dna.clock_mhz": 5,
                "dna.width_bits": 256,
                "prng.kind": "rfc6979",
                "traffic.own_beacon_hz": 1000,
            },
            "prng",
        ),
    ],
)
def test_a_block_for_which_the_engine_waits_is_the_bottleneck_though_it_is_less_busy(obusim, settings, block):
    load = {**SATURATED, "run.duration_s": 0.6, "run.warmup_s": 0.2, "traffic.rate_hz": 3000}
    load |= {"engine.custom.verify_cycles": 12_000, "engine.custom.sign_cycles": 1000}
    result = obusim.run(settings={**load, **settings})
    summary = result.summary
    assert summary["findings"]["overloaded"]
    assert summary["bottleneck"] == block
    assert summary["utilisation"][block] < summary["utilisation"]["engine"]
    assert f"The bottleneck is {block}" in " ".join(result.stdout.split())
    assert re.search(rf"{block} [\d.]+% \(the bottleneck\)", result.stdout)
    fast = {key: 50 if key.endswith("mhz") else value for key, value in settings.items()}
    relieved = obusim.run(settings={**load, **fast}).summary
    assert (relieved["bottleneck"], relieved["findings"]["overloaded"]) == ("engine", False)


@pytest.mark.parametrize("settings", [{"traffic.rate_hz": 10_000}, {"queue.depth": 1}])
def test_an_engine_that_is_saturated_or_overrun_by_bursts_stays_the_bottleneck(obusim, settings):
    load = {**SATURATED, "run.duration_s": 0.6, "run.warmup_s": 0.2, "engine.custom.verify_cycles": 10_000}
    summary = obusim.run(settings={**load, **settings}).summary
    assert (summary["bottleneck"], summary["findings"]["overloaded"]) == ("engine", True)


def test_the_policy_still_chooses_what_to_drop_when_the_slots_cannot_hold_the_whole_queue(obusim):
    settings = {**SATURATED, "engine.count": 16, "queue.depth": 240, "queue.policy": "events"}
    result = obusim.run(settings={**settings, "traffic.event_hz": 50, "output.messages": True})
    assert "queue.depth is 230 in effect" in result.stderr
    assert result.summary["findings"]["overloaded"]
    events = [row["outcome"] for row in result.received if row["psid"] == "37"]
    assert len(events) > 50
    assert set(events) <= {"verified", "in_flight"}


def test_a_short_run_whose_warm_up_filled_the_cache_is_no_cold_start(obusim):
    changing = {**SATURATED, "engine.custom.verify_cycles": 3000, "traffic.pseudonym_change_s": 2}
    summary = obusim.run(settings=changing).summary
    assert 0 < summary["cache"]["misses"] < 0.005 * summary["cache"]["lookups"]
    assert not summary["findings"]["cold_start"]


def test_the_issue_interval_binds_even_jobs_that_are_shorter(obusim):
    pipeline = {"engine.custom.verify_cycles": 50_000, "engine.custom.pipeline_interval": 100_000}
    summary = obusim.run(settings={**SATURATED, **pipeline}).summary
    assert summary["throughput_per_s"]["verified"] == pytest.approx(50e6 / 100_000, rel=0.01)


def test_messages_that_wait_too_long_are_blamed_on_that_limit(obusim):
    settings = {"run.crypto": "none", "run.duration_s": 20, "queue.max_wait_ms": 5}
    assert "queue.max_wait_ms" in obusim.run(settings=settings).stdout
