"""Claims about the whole OBU, from traffic to results."""

import random
from pathlib import Path
from statistics import fmean

import pytest

ENGINES = sorted(preset.stem for preset in (Path(__file__).parents[2] / "configs/engines").glob("*.toml"))
CRYPTO_MODES = ["datapath", "openssl", "none"]
REJECTED = {
    "bad_signature",
    "bad_certificate",
    "unknown_signer",
    "unknown_issuer",
    "expired",
    "stale",
    "replayed",
    "unsecured",
    "unsupported",
    "malformed",
}


def assert_books_balance(result):
    summary = result.summary
    rx, tx, cache = summary["rx"], summary["tx"], summary["cache"]
    assert rx["offered"] == rx["verified"] + rx["rejected"] + rx["dropped"] + rx["in_flight"]
    assert rx["offered"] == sum(rx["outcomes"].values())
    assert tx["requested"] == tx["signed"] + tx["dropped"] + tx["in_flight"]
    assert cache["lookups"] == cache["hits"] + cache["misses"]
    assert all(0 <= share <= 1 for share in summary["utilisation"].values() if share is not None)
    if rx["verified"]:
        latency = summary["latency_ms"]
        assert sum(latency["rx_stages"].values()) == pytest.approx(latency["rx"]["mean"], rel=1e-6)
        assert min(latency["rx_stages"].values()) >= 0


def assert_same_outcomes(first, second):
    a, b = ({(m["direction"], m["id"]): m["outcome"] for m in run.messages} for run in (first, second))
    assert a.keys() == b.keys()
    settled = [key for key in a if "in_flight" not in (a[key], b[key])]
    assert len(settled) > 0.9 * len(a)
    assert [a[key] for key in settled] == [b[key] for key in settled]


def mean_cycles(result):
    return fmean(int(m["engine_cycles"]) for m in result.messages if m["outcome"] in ("verified", "signed"))


def test_the_papers_traffic_gives_the_papers_hit_rate(obusim):
    settings = {"run.duration_s": 600, "run.warmup_s": 60, "run.crypto": "none", "output.messages": False}
    assert obusim.run(settings=settings).summary["cache"]["hit_rate"] == pytest.approx(0.9968, abs=0.001)


def test_forty_neighbours_saturate_the_papers_engine_and_the_rest_is_dropped(obusim):
    settings = {
        "traffic.neighbours": 40,
        "traffic.own_beacon_hz": 0,
        "run.warmup_s": 10,
        "run.crypto": "none",
    }
    summary = obusim.run(settings=settings).summary
    assert summary["throughput_per_s"]["verified"] == pytest.approx(107, abs=2.5)
    assert summary["rx"]["rejected"] == 0
    assert summary["rx"]["dropped"] / 50 == pytest.approx(400 - 107, abs=5)


def test_lru_collapses_with_one_entry_fewer_than_there_are_neighbours(obusim):
    settings = {
        "traffic.neighbours": 40,
        "traffic.jitter_ms": 0,
        "engine.clock_mhz": 5000,
        "run.duration_s": 10,
        "run.warmup_s": 1,
        "run.crypto": "none",
    }
    enough, short = (obusim.run(settings={**settings, "cache.entries": n}).summary for n in (40, 39))
    assert enough["cache"]["hit_rate"] > 0.95
    assert short["cache"]["hit_rate"] < 0.05
    assert short["rx"]["dropped"] == 0


@pytest.mark.parametrize("crypto", ["openssl", "none"])
def test_every_forgery_is_rejected_and_no_honest_message(obusim, crypto):
    settings = {"run.duration_s": 8, "run.crypto": crypto, "traffic.forged_fraction": 0.25}
    rx = obusim.run(settings=settings).summary["rx"]
    assert rx["loss"] == 0
    assert rx["rejected"] == rx["outcomes"]["bad_signature"] == pytest.approx(rx["offered"] / 4, rel=0.25)

    all_forged = obusim.run(settings={**settings, "run.duration_s": 2, "traffic.forged_fraction": 1})
    assert {m["outcome"] for m in all_forged.received} <= {"bad_signature", "in_flight"}


def test_results_are_the_same_bytes_for_any_number_of_threads_and_differ_by_seed(obusim):
    def files(threads, seed):
        settings = {"run.duration_s": 3, "traffic.forged_fraction": 0.1, "output.pcap": True}
        out = obusim.run(settings={**settings, "run.threads": threads, "run.seed": seed}).out
        return [(out / name).read_bytes() for name in ("summary.json", "messages.csv", "air.pcap")]

    first = files(1, 1)
    assert files(1, 1) == first
    assert files(2, 1) == first
    assert files(5, 1) == first
    assert files(1, 2)[1] != first[1]


def test_on_lightly_loaded_buses_the_timing_modes_agree(obusim):
    settings = {"run.duration_s": 20, "run.crypto": "none", "traffic.forged_fraction": 0.1}
    loose, approximate = (obusim.run(settings={**settings, "run.timing": mode}) for mode in ("lt", "at"))
    assert_same_outcomes(loose, approximate)
    for direction in ("rx", "tx"):
        expected = loose.summary["latency_ms"][direction]["mean"]
        assert approximate.summary["latency_ms"][direction]["mean"] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("timing", ["lt", "at"])
@pytest.mark.parametrize("crypto", CRYPTO_MODES)
def test_the_books_balance_under_overload(obusim, crypto, timing):
    settings = {"run.duration_s": 0.6, "traffic.neighbours": 40, "run.crypto": crypto, "run.timing": timing}
    result = obusim.run(settings=settings)
    assert_books_balance(result)
    assert result.summary["rx"]["dropped"] > 0
    assert len(result.received) == result.summary["rx"]["offered"]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_gives_the_same_outcomes_and_cycles_in_every_mode(obusim, engine):
    # Slow enough for the slowest engine to keep up.
    settings = {
        "run.duration_s": 1000,
        "traffic.neighbours": 2,
        "traffic.beacon_hz": 0.05,
        "traffic.own_beacon_hz": 0.02,
        "traffic.event_hz": 0,
        "traffic.mean_contact_s": 0,
        "traffic.pseudonym_change_s": 400,
        "traffic.forged_fraction": 0.1,
    }
    runs = [
        obusim.run(engine, settings={**settings, "run.crypto": crypto, "run.timing": timing})
        for crypto in CRYPTO_MODES
        for timing in ("lt", "at")
    ]
    assert runs[0].summary["rx"]["loss"] == 0
    assert runs[0].summary["rx"]["rejected"] > 0
    for run in runs[1:]:
        assert_same_outcomes(runs[0], run)
        assert mean_cycles(run) == pytest.approx(mean_cycles(runs[0]), rel=0.01)


def test_huang_keeps_up_with_400_neighbours_only_if_the_cache_holds_them(obusim):
    settings = {
        "traffic.neighbours": 400,
        "run.duration_s": 8,
        "run.warmup_s": 3,
        "run.crypto": "none",
        "output.messages": False,
    }
    summary = obusim.run("huang", settings={**settings, "cache.entries": 512}).summary
    assert summary["rx"]["loss"] <= 0.001
    assert summary["latency_ms"]["rx"]["p99"] < 5

    small = obusim.run("huang", settings=settings)
    assert small.summary["rx"]["loss"] > 0.2
    assert "cache.entries" in small.stdout


def test_four_engines_verify_four_times_as_much_as_one(obusim):
    settings = {
        "traffic.neighbours": 60,
        "traffic.own_beacon_hz": 0,
        "traffic.mean_contact_s": 0,
        "traffic.pseudonym_change_s": 0,
        "run.duration_s": 30,
        "run.warmup_s": 10,
        "run.crypto": "none",
        "output.messages": False,
    }
    one, four = (obusim.run(settings={**settings, "engine.count": n}).summary for n in (1, 4))
    assert four["rx"]["dropped"] > 0
    assert 3.95 <= four["throughput_per_s"]["verified"] / one["throughput_per_s"]["verified"] <= 4.05


def test_the_built_in_firmware_fits_the_smallest_controller(obusim):
    settings = {"run.duration_s": 2, "run.crypto": "none", "traffic.neighbours": 40, "queue.depth": 240}
    smallest = {"controller.scratchpad_bytes": 64, "controller.program_words": 1024}
    assert obusim.run(settings={**settings, **smallest}).messages == obusim.run(settings=settings).messages


def test_a_run_to_the_end_of_a_capture_leaves_nothing_in_flight(obusim):
    recorded = obusim.run(settings={"run.duration_s": 1, "traffic.own_beacon_hz": 0, "output.pcap": True})
    capture = {"traffic.file": recorded.out / "air.pcap"}
    for crypto in ("openssl", "none"):
        replay = obusim.run("capture", settings={**capture, "run.crypto": crypto})
        rx = replay.summary["rx"]
        assert rx["verified"] == rx["offered"] == recorded.summary["rx"]["offered"]
        last_s = max(int(m["done_ns"]) for m in replay.messages) / 1e9
        assert last_s <= replay.summary["simulated_s"] < last_s + 0.001
    assert rx["assumed"] == rx["offered"]

    idle = obusim.write("idle.psm", "idle: JUMP idle\n")
    stalled = obusim.run("capture", settings={**capture, "controller.firmware": idle})
    assert stalled.summary["rx"]["verified"] == 0
    assert "warning: " in stalled.stderr
    assert "idle.psm:1" in stalled.stderr


def test_firmware_that_never_ends_its_work_cannot_keep_a_run_going(obusim):
    firmware = """
        INCLUDE "registers.psm"
        again: OUTPUT s0, WAIT
               INPUT s0, EVENT_UNIT
               INPUT s0, EVENT_SLOT
               OUTPUT s0, SLOT_SELECT
               LOAD s0, COMMAND_LOOKUP
               OUTPUT s0, COMMAND
               JUMP again
    """
    recorded = obusim.run(settings={"run.duration_s": 0.1, "traffic.own_beacon_hz": 0, "output.pcap": True})
    settings = {
        "traffic.file": recorded.out / "air.pcap",
        "traffic.replay_speed": 100,
        "controller.firmware": obusim.write("busy.psm", firmware),
    }
    result = obusim.run("capture", settings=settings)
    assert "without a verdict" in result.stderr
    assert result.summary["rx"]["in_flight"] == result.summary["rx"]["offered"] > 0


def random_settings(draw):
    choices = {
        "run.timing": ["lt", "at"],
        "run.warmup_s": [0, 0.2],
        "traffic.certificates": ["explicit", "implicit"],
        "traffic.encrypted_fraction": [0, 0.3],
        "traffic.source": ["neighbours", "poisson"],
        "traffic.neighbours": [1, 8, 60, 200],
        "traffic.own_beacon_hz": [0, 10, 200],
        "traffic.event_hz": [0, 50],
        "traffic.mean_contact_s": [0, 0.3],
        "traffic.pseudonym_change_s": [0, 0.2],
        "channel.model": ["ideal", "80211p"],
        "security.unknown_issuer": ["reject", "accept"],
        "security.checks": ["none", "replay", "validity,freshness"],
        "engine.count": [1, 2, 7, 32],
        "signing_engine.type": ["none", "custom"],
        "cache.entries": [0, 1, 10, 300],
        "cache.policy": ["lru", "fifo", "random"],
        "queue.depth": [0, 1, 5, 240],
        "queue.policy": ["fifo", "newest", "nearest", "events"],
        "queue.max_wait_ms": [0, 1, 30],
        "queue.keep_newest": [False, True],
        "queue.relevance_m": [0, 100],
        "queue.lookahead": [0, 1, 8],
        "queue.own_depth": [1, 8],
        "controller.clock_mhz": [1, 33.3, 400],
        "busnoc.clock_mhz": [0.2, 7, 200],
        "busnoc.packet_bytes": [4, 1000],
        "busnoc.arbitration": ["priority", "round_robin"],
        "dna.clock_mhz": [1, 120],
        "hash.clock_mhz": [0.5, 100],
        "prng.kind": ["lfsr", "hmac_drbg", "rfc6979"],
        "radio.buffer_frames": [1, 4],
        "ipm.service_us": [0, 20000],
    }
    settings = {key: draw.choice(values) for key, values in choices.items() if draw.random() < 0.5}
    return {
        **settings,
        "run.duration_s": 1,
        "run.crypto": "none",
        "run.seed": draw.randrange(2**32),
        "run.monitor": True,
    }


@pytest.mark.parametrize("seed", range(40))
def test_in_any_valid_config_the_books_balance_and_no_forgery_passes(obusim, seed):
    draw = random.Random(seed)
    layers = [draw.choice(["glas", "huang", "choi"]), *draw.choice([[], ["etsi"], ["sae"], ["city", "etsi"]])]
    settings = random_settings(draw)

    honest = obusim.run(*layers, settings=settings)
    assert_books_balance(honest)
    assert "stalled" not in honest.stderr
    assert {m["outcome"] for m in honest.received} & REJECTED <= {"unknown_signer"}

    # Roadside units are always honest.
    all_forged = {"traffic.forged_fraction": 1, "traffic.roadside_units": 0}
    forged = obusim.run(*layers, settings={**settings, **all_forged})
    assert_books_balance(forged)
    assert forged.summary["rx"]["verified"] == 0


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_monitored_links_give_the_same_messages(obusim, timing):
    """A monitor also makes the controller reach its ports by transactions."""
    settings = {
        "run.duration_s": 1,
        "run.crypto": "none",
        "run.timing": timing,
        "traffic.neighbours": 200,
        "traffic.forged_fraction": 0.1,
        "engine.count": 2,
    }
    direct, monitored = (
        obusim.run("huang", settings={**settings, "run.monitor": on}) for on in (False, True)
    )
    assert len(direct.messages) > 1000
    assert direct.messages == monitored.messages
