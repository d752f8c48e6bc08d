"""cache.precomputed_points: memory for cycles."""

from collections import defaultdict
from statistics import mean

import pytest

ROAD = {
    "engine.type": "parametric",
    "traffic.neighbours": 4,
    "traffic.own_beacon_hz": 0,
    "traffic.event_hz": 0,
    "traffic.mean_contact_s": 0,
    "run.duration_s": 2,
    "run.crypto": "none",
}
POINTS = "cache.precomputed_points"


def hit_cycles(result):
    """For each sender, the engine's cycles on its messages that hit the cache, in order."""
    cycles = defaultdict(list)
    for row in result.received:
        if row["cache"] == "hit" and row["outcome"] == "verified":
            cycles[row["sender"]].append(int(row["engine_cycles"]))
    return cycles


def warm_cycles(result):
    return mean(cycles for sender in hit_cycles(result).values() for cycles in sender[1:])


@pytest.mark.parametrize(("crypto", "timing"), [("none", "lt"), ("datapath", "at")])
def test_a_comb_of_four_teeth_takes_its_closed_forms_share_of_the_cycles(obusim, crypto, timing):
    settings = {**ROAD, "run.crypto": crypto, "run.timing": timing, "traffic.forged_fraction": 0.2}
    plain = obusim.run(settings=settings)
    combed = obusim.run(settings={**settings, POINTS: 14})
    assert [row["outcome"] for row in combed.received] == [row["outcome"] for row in plain.received]
    assert "bad_signature" in {row["outcome"] for row in combed.received}
    # Glas's Tables 1 and 2, with a division of 1.4 cycles a bit.
    addition, doubling = 1029 - 154, 1287 - 154
    share = (63 * doubling + 2 * 64 * 15 / 16 * addition) / (255 * doubling + 256 * 3 / 4 * addition)
    assert warm_cycles(combed) / warm_cycles(plain) == pytest.approx(share, rel=0.03)


def test_each_table_is_built_once_and_paid_for(obusim):
    plain = sum(int(row["engine_cycles"] or 0) for row in obusim.run(settings=ROAD).received[:1])
    combed = obusim.run(settings={**ROAD, POINTS: 14})
    warm = warm_cycles(combed)
    rows = [row for row in combed.received if row["outcome"] == "verified"]
    dear = [row for row in rows if int(row["engine_cycles"]) > 1.5 * warm]
    assert len(dear) == 4 == len({row["sender"] for row in dear})
    assert int(dear[0]["engine_cycles"]) > 0.9 * plain


def test_the_points_cost_memory_and_area_and_an_engine_that_cannot_use_them_is_named(obusim):
    short = {**ROAD, "run.duration_s": 0.2, "cache.entries": 100}
    plain = obusim.run(settings=short)
    combed = obusim.run(settings={**short, POINTS: 14})
    assert combed.summary["area"]["memories"]["precomputed_points"] == 100 * (14 * 512 + 1)
    assert combed.summary["area"]["total"] > plain.summary["area"]["total"]
    assert POINTS not in combed.stderr
    assert "use 0 of the 14" in obusim.run(settings={**short, POINTS: 14, "engine.type": "glas"}).stderr


def test_in_a_mixed_pool_no_engine_is_given_another_types_table(obusim):
    pool = {key: value for key, value in ROAD.items() if key != "engine.type"}
    pool |= {"engine.pool": ["parametric", "huang"], "run.crypto": "datapath", POINTS: 14}
    result = obusim.run(settings={**pool, "traffic.neighbours": 12, "run.duration_s": 1})
    cycles = [cycles for sender in hit_cycles(result).values() for cycles in sender]
    assert min(cycles) < 25_000 < 100_000 < max(cycles)
    assert "bad_signature" not in {row["outcome"] for row in result.received}
