"""No message passes twice, and no forgery once, whatever the load and the size of the replay filter."""

import random
import struct

import pytest

P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
PCAP_HEADER_BYTES = 24
OWN_ADDRESS = bytes.fromhex("060000000001")


def received_records(capture):
    """The time stamp and the bytes of each frame that others sent."""
    data, offset = capture.read_bytes(), PCAP_HEADER_BYTES
    while offset < len(data):
        seconds, nanoseconds, length, _ = struct.unpack_from("=4I", data, offset)
        frame = data[offset + 16 : offset + 16 + length]
        offset += 16 + length
        if frame[6:12] != OWN_ADDRESS:
            yield (seconds, nanoseconds), frame


def copies_with_originals(result, delay_ms):
    """On the ideal channel a copy comes from no vehicle, exactly the delay after its original."""
    originals = {(row["sender"], int(row["arrival_ns"])): row for row in result.received if row["vehicle"]}
    for row in result.received:
        original = originals.get((row["sender"], int(row["arrival_ns"]) - delay_ms * 1_000_000))
        if original and not row["vehicle"]:
            yield row, original


def attacked(obusim, *presets, **keys):
    settings = {"run.crypto": "none", "traffic.replay_fraction": 0.2}
    return obusim.run(*presets, settings=settings | {key.replace("__", "."): keys[key] for key in keys})


def test_beacons_do_not_push_an_event_out_of_the_filter(obusim):
    summary = attacked(
        obusim, "motorway", "huang", traffic__event_hz=5, traffic__replay_delay_ms=30_000, run__duration_s=40
    ).summary
    outcomes = summary["faults"]["replay"]["outcomes"]
    assert outcomes.keys() - {"in_flight"} == {"replayed", "stale"}
    assert summary["rx"]["loss"] == 0
    assert not summary["findings"]["replay_filter_too_small"]


@pytest.mark.parametrize("image", [None, "tests/releases/0.1/firmware.hex"])
@pytest.mark.parametrize("checks", ["freshness,replay", "replay"])
@pytest.mark.parametrize("event_hz", [0, 500])
def test_a_filter_that_is_too_small_fails_closed_and_says_so(obusim, checkout, event_hz, checks, image):
    result = attacked(
        obusim,
        "huang",
        traffic__event_hz=event_hz,
        security__checks=checks,
        security__replay_entries=16,
        run__duration_s=2,
        **({"controller.firmware": checkout / image} if image else {}),
    )
    replays = result.summary["faults"]["replay"]
    assert replays["verified"] == 0
    assert replays["outcomes"]["replayed"] == result.summary["rx"]["predating_replay_filter"] > 10
    assert result.summary["rx"]["loss"] == 0
    assert result.summary["findings"]["replay_filter_too_small"]
    assert "security.replay_entries" in result.stdout


def test_a_flood_of_valid_events_flushes_no_replay_through_and_costs_no_honest_message(obusim):
    summary = attacked(
        obusim,
        "huang",
        traffic__event_hz=3500,
        traffic__replay_delay_ms=3000,
        run__duration_s=4,
        queue__depth=200,
    ).summary
    assert summary["faults"]["replay"]["verified"] == 0
    assert summary["rx"]["predating_replay_filter"] > 500
    assert summary["rx"]["loss"] == 0


def test_a_copy_that_waits_while_the_filter_turns_over_is_refused(obusim):
    rows = ["0,far,,verified,400", "30,near,,verified,10", "31,far,replay,replayed,"]
    rows += [f"{32 + 5 * turn},near,,verified," for turn in range(20)]
    script = obusim.write("script.csv", "\n".join(["time_ms,sender,fault,expect,distance_m", *rows]))
    settings = {"traffic.file": script, "queue.policy": "nearest", "security.replay_entries": 4}
    assert obusim.run("script", settings=settings).summary["rx"]["verified"] == 22


def test_of_copies_on_several_engines_at_once_one_passes(obusim):
    script = obusim.write("script.csv", "time_ms,sender,fault\n0,a,\n50,a,\n50,a,replay\n50,a,replay\n")
    settings = {"traffic.file": script, "engine.count": 3, "security.replay_entries": 1}
    rows = obusim.run("script", settings=settings).received[1:]
    assert sorted(row["outcome"] for row in rows) == ["replayed", "replayed", "verified"]
    assert all(int(row["engine_cycles"]) > 0 for row in rows)


@pytest.mark.parametrize("entries", [2, 100])
def test_a_copy_with_the_other_valid_signature_is_a_replay(obusim, entries):
    recorded = obusim.run(settings={"run.duration_s": 0.2, "output.pcap": True}).out
    records = list(received_records(recorded / "air.pcap"))
    last_stamp = records[-1][0]
    records += [
        (last_stamp, frame[:-32] + (P256_ORDER - int.from_bytes(frame[-32:], "big")).to_bytes(32, "big"))
        for _, frame in records
    ]
    capture = (recorded / "air.pcap").read_bytes()[:PCAP_HEADER_BYTES] + b"".join(
        struct.pack("=4I", *stamp, len(frame), len(frame)) + frame for stamp, frame in records
    )
    settings = {"traffic.file": obusim.write("twice.pcap", capture)}
    assert obusim.run("capture", settings=settings).summary["rx"]["verified"] == len(records)
    settings |= {"security.checks": "replay", "security.replay_entries": entries}
    outcomes = [row["outcome"] for row in obusim.run("capture", settings=settings).received]
    assert outcomes == ["verified"] * (len(records) // 2) + ["replayed"] * (len(records) // 2)


@pytest.mark.parametrize("profile", ["etsi", "sae"])
@pytest.mark.parametrize("road", ["motorway", "city", "jam"])
def test_a_filter_that_turns_over_many_times_costs_the_roads_no_honest_message(obusim, road, profile):
    settings = {"run.crypto": "none", "run.duration_s": 8, "security.replay_entries": 128}
    rx = obusim.run(road, profile, "huang", settings={**settings, "cache.entries": 1024}).summary["rx"]
    assert rx["verified"] > 5 * 128
    assert rx["outcomes"]["replayed"] == 0


def test_each_entry_counts_as_memory_with_its_tag_time_and_kind(obusim):
    summary = obusim.run(settings={"run.duration_s": 0.01, "security.replay_entries": 1000}).summary
    assert summary["area"]["memories"]["replay_filter"] == 1000 * (64 + 64 + 2)


def random_attack(draw):
    crypto = draw.choice(["none", "none", "openssl", "datapath"])
    choices = {
        "run.timing": ["lt", "at"],
        "run.duration_s": {"none": [1, 3], "openssl": [1], "datapath": [0.4]}[crypto],
        "traffic.neighbours": {"none": [4, 30, 150], "openssl": [4, 30], "datapath": [8]}[crypto],
        "traffic.event_hz": [0, 20, 100],
        "traffic.flood_hz": [0, 0, 50],
        "traffic.encrypted_fraction": [0, 0, 0.2],
        "traffic.replay_fraction": [0.4, 1],
        "traffic.replay_delay_ms": [0, 1, 30, 200],
        "traffic.forged_fraction": [0.1, 0.2],
        "traffic.forged_certificate_fraction": [0, 0.1],
        "security.checks": ["replay", "validity,permissions,freshness,replay"],
        "security.replay_entries": [1, 3, 20, 8192],
        "engine.count": [1, 2, 8],
        "cache.entries": [0, 4, 300],
        "queue.policy": ["fifo", "newest", "nearest", "events"],
        "queue.depth": [1, 32, 200],
        "queue.lookahead": [0, 2],
        "queue.keep_newest": [False, False, True],
        "queue.max_wait_ms": [0, 0, 50],
    }
    presets = [draw.choice(["glas", "huang", "choi"]), *draw.choice([[], ["etsi"], ["sae"]])]
    settings = {key: draw.choice(values) for key, values in choices.items()}
    return presets, settings | {"run.crypto": crypto, "run.seed": draw.randrange(2**32)}


@pytest.mark.parametrize("seed", range(40))
def test_under_any_attack_no_frame_passes_twice_and_no_forgery_passes(obusim, seed):
    presets, settings = random_attack(random.Random(seed))
    result = obusim.run(*presets, settings=settings)
    faults = result.summary["faults"]
    pairs = list(copies_with_originals(result, settings["traffic.replay_delay_ms"]))
    assert len(pairs) == faults["replay"]["offered"] > 0
    assert result.summary["rx"]["verified"] > 0
    assert not [copy for copy, original in pairs if copy["outcome"] == original["outcome"] == "verified"]
    assert faults["forged_signature"]["verified"] == faults["forged_certificate"]["verified"] == 0
