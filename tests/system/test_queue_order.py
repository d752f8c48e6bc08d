"""A policy that reorders the queue costs no digest its certificate."""

import random

import pytest


def burst(draw, spacing_ms=0.3):
    """Senders that come nearer, each with its certificate first and digests after it."""
    rows, known = ["time_ms,sender,kind,distance_m"], set()
    for turn in range(28):
        sender = draw.choice("abcde")
        kind = "digest" if sender in known else "certificate"
        rows.append(f"{turn * spacing_ms:.1f},{sender},{kind},{400 - 9 * turn}")
        known.add(sender)
    return "\n".join(rows)


@pytest.mark.parametrize("policy", ["fifo", "newest", "nearest", "events", "own"])
@pytest.mark.parametrize("seed", range(6))
def test_a_burst_that_fits_the_queue_is_verified_whole(obusim, checkout, policy, seed):
    draw = random.Random(seed)
    settings = {
        "traffic.file": obusim.write("burst.csv", burst(draw)),
        "traffic.certificates": draw.choice(["explicit", "implicit"]),
        "engine.count": draw.choice([1, 2, 4]),
        "queue.lookahead": draw.choice([0, 2]),
        "run.timing": draw.choice(["lt", "at"]),
        "run.crypto": "none",
    }
    if policy == "own":
        settings["controller.firmware"] = checkout / "sw/examples/policy/events_then_nearest.psm"
    else:
        settings["queue.policy"] = policy
    assert obusim.run("script", settings=settings).summary["rx"]["verified"] == 28


def test_a_fast_replay_under_newest_first_loses_nothing(obusim):
    script = obusim.write("slow.csv", burst(random.Random(0), spacing_ms=30))
    recorded = obusim.run("script", settings={"traffic.file": script, "output.pcap": True})
    settings = {"traffic.file": recorded.out / "air.pcap", "traffic.replay_speed": 100}
    fifo, newest = (
        {row["id"] for row in result.received if row["outcome"] == "verified"}
        for result in (
            obusim.run("capture", settings={**settings, "queue.policy": p}) for p in ("fifo", "newest")
        )
    )
    assert len(fifo) == 28
    assert newest == fifo
