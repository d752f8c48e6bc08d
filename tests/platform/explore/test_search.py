"""The search for the smallest design, against brute force; and capacity, against closed forms."""

import itertools
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import obusim
from obusim.capacity import Dial, Saturation
from obusim.findings import design_sentences
from obusim.plan import Point
from obusim.ranking import Ranking
from obusim.records import PointResult, Replication
from obusim.requirement import Condition, _for_one_run
from obusim.search import ruled_out_by
from obusim.simulator import find_simulator
from obusim.space import Failure, Space
from obusim.spec import read_spec

P99 = "latency_ms.rx.p99"
QUIET = {"run.crypto": "none", "output.messages": False, "output.timeseries_step_s": 0}
seeded = settings(derandomize=True, database=None, deadline=None)
corners = st.lists(st.tuples(*[st.integers(0, 6)] * 3), max_size=5)


@seeded
@given(corners, corners, st.tuples(*[st.integers(1, 9)] * 3))
def test_the_search_finds_what_trying_every_point_finds(keep_up, are_quick, prices):
    """The last axis is a queue: it has a least depth for the loss, and a greatest for the latency."""
    top = (5, 5, 5)

    def missed(p):
        loses = not any(all(a >= b for a, b in zip(p, c, strict=True)) for c in keep_up)
        is_late = not any(p[0] >= c[0] and p[1] >= c[1] and p[2] <= c[2] for c in are_quick)
        return ["rx.design_loss"] * loses + [P99] * is_late

    def test(point, _effort):
        # As a run that is stopped, it names only one of its misses.
        return Failure([ruled_out_by(names[0], point, top, 2)], 0) if (names := missed(point)) else None

    def cost(point):
        return (sum(price * step for price, step in zip(prices, point, strict=True)),)

    passing = [point for point in itertools.product(range(6), repeat=3) if not missed(point)]
    found = Space(top, test).cheapest(cost, 1)
    assert found in passing and cost(found) == min(map(cost, passing)) if passing else found is None


def test_a_million_designs_take_a_few_dozen_tests_and_one_that_passes_in_full():
    top, need, tests = (99, 99, 99), (37, 5, 81), []

    def test(point, effort):
        tests.append((point, effort))
        is_short = any(have < wanted for have, wanted in zip(point, need, strict=True))
        return Failure([ruled_out_by("rx.loss", point, top, None)], 0) if is_short else None

    assert Space(top, test).cheapest(lambda point: (sum(point),), 1) == need
    assert len(tests) < 40 and [point for point, effort in tests if effort and min(point) >= 5] == [need]


@seeded
@given(st.lists(st.floats(0, 3), min_size=1, max_size=11))
def test_a_run_that_rules_its_design_out_does_so_whatever_the_other_seeds_give(others):
    (alone,) = _for_one_run([Condition(P99, "<", 1)], 1 + len(others))
    assert obusim.intervals.student([alone.limit, *others]).high >= 1 - 1e-9


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ({"from": 1, "to": 4}, [1, 2, 3, 4]),
        ({"from": 0, "to": 10, "step": 4}, [0, 4, 8, 10]),
        ({"from": 16, "to": 128, "factor": 2}, [16, 32, 64, 128]),
        ({"from": 1, "to": 6, "factor": 1.5}, [1, 2, 3, 5, 6]),
        ({"from": 0.1, "to": 0.3, "step": 0.1}, [0.1, 0.2, 0.3]),
    ],
)
def test_a_range_has_both_its_ends(written, values):
    assert [choice.settings["a.b"] for choice in read_spec({"grid": {"a.b": written}}).axes["a.b"]] == values


def made_up(name, area, first, fresh=(), bits=128):
    def runs(latencies):
        figures = {"area.total": area, "area.low": 0.8 * area, "area.high": 1.2 * area, "area.unit": "kGE"}
        return [Replication(0, "", figures | {P99: p99, "security_bits": bits}) for p99 in latencies]

    return PointResult({"name": name}, runs(first), runs(fresh))


def ranked(*points, more=()):
    return Ranking(points, [], [Condition(P99, "<", 20), *more], ["area.total"], 3)


def test_fresh_seeds_overrule_a_lucky_pass_and_outweigh_an_unlucky_miss():
    lucky, sound = made_up("lucky", 1, (19,) * 3, (21,) * 3), made_up("sound", 3, (9,) * 3, (9,) * 3)
    ranking = ranked(lucky, sound)
    assert ranking.best.point is sound and ranking.designs[0].verdict.reasons[0].startswith("on fresh seeds")
    unlucky = made_up("unlucky", 2, (17, 18, 19), (17.5, 18, 18.5))
    assert ranked(lucky, unlucky, sound).best.point is unlucky
    assert ranked(made_up("bad", 2, (30,) * 3, (18,) * 3), sound).best.point is sound


def test_a_weaker_curve_wins_only_if_the_requirement_allows_it():
    weak, strong = made_up("weak", 1, (9,) * 3, bits=95), made_up("strong", 2, (9,) * 3)
    ranking = ranked(weak, strong)
    assert ranking.best.point is strong and "95 bits" in ranking.designs[0].verdict.reasons[0]
    assert ranked(weak, strong, more=[Condition("security_bits", ">=", 80)]).best.point is weak


def test_a_sizing_says_which_areas_overlap(tmp_path):
    points = [made_up(name, area, (9,) * 3) for name, area in (("far", 160), ("near", 140), ("least", 100))]
    sizing = obusim.Sizing(tmp_path, "", ["name"], [], [], [Condition(P99, "<", 20)], ["area.total"], points)
    assert "overlaps that of near (140), so" in " ".join(design_sentences(sizing, sizing.ranking.best))


def status(config, out, *settings):
    command = [find_simulator(), "run", config, "--out", out, "--require=latency<50"]
    return subprocess.run(
        [*command, *(f"--set={s}" for s in settings)], capture_output=True, check=False
    ).returncode


def test_on_a_capture_with_unsigned_frames_one_step_smaller_on_any_axis_fails(cluster, tmp_path):
    road = {"run.duration_s": 3, "traffic.neighbours": 40, "traffic.unsecured_fraction": 0.4}
    road |= {"traffic.own_beacon_hz": 0, "traffic.certificate_interval_ms": 500, "output.pcap": True}
    made = obusim.run("huang", settings=road, out=tmp_path / "made").folder
    grid = {"engine.count": {"from": 1, "to": 32}, "cache.entries": {"from": 4, "to": 2**20, "factor": 2}}
    grid["queue.depth"] = {"from": 1, "to": 128, "factor": 2}
    spec = {
        "configs": ["capture", "choi"],
        "seeds": 2,
        "require": ["latency<50"],
        "capacity": "none",
        "grid": grid,
    }
    spec["set"] = QUIET | {"traffic.file": made / "air.pcap", "run.warmup_s": 1}
    sizing = obusim.size(spec, tmp_path / "out", scheduler=cluster)
    best = sizing.ranking.best.point
    assert best.numbers("rx.loss")[0] > 0.3 and best.labels["cache.entries"] == 64
    assert sizing.runs_made < 0.01 * 2 * sizing.space and "stopped" in set(sizing.results["status"])
    assert status(sizing.best, tmp_path / "run", "run.seed=99") == 0
    for axis, value in best.labels.items():
        smaller = value - 1 if axis == "engine.count" else value // 2
        assert value == 1 or status(sizing.best, tmp_path / "run", "run.seed=99", f"{axis}={smaller}") == 1
    assert obusim.load(sizing.folder).designs.equals(sizing.designs)
    assert obusim.size(spec, sizing.folder, scheduler=cluster).runs_made == 0
    assert "one step smaller on any axis fails" in obusim.report(sizing.folder).read_text()


def test_each_load_gets_the_answer_of_the_full_grid(cluster, tmp_path):
    spec = {"seeds": 1, "require": ["latency<50"], "capacity": "none", "configs": ["choi"]}
    spec["set"] = QUIET | {"run.duration_s": 2, "run.warmup_s": 1, "cache.entries": 128}
    spec["grid"] = {"traffic.neighbours": [40, 80], "engine.count": {"from": 1, "to": 6}}

    def answers(search):
        sizing = obusim.size(spec | {"search": search}, tmp_path, scheduler=cluster)
        return [d.point.labels for d in sizing.ranking.designs if d.is_smallest], sizing.best.read_text()

    bisected = answers("bisect")
    assert bisected == answers("grid") and len({labels["engine.count"] for labels in bisected[0]}) == 2


def test_a_design_holds_at_95_percent_of_its_capacity_and_not_at_110(cluster, tmp_path):
    """A message holds the engine for 2 ms, and the slow controller keeps it waiting as well."""
    settings = QUIET | {"run.duration_s": 6, "run.warmup_s": 1, "traffic.source": "poisson"}
    settings |= {"traffic.rate_hz": 200, "traffic.own_beacon_hz": 0, "traffic.mean_contact_s": 0}
    settings |= {"traffic.pseudonym_change_s": 0, "traffic.event_hz": 0, "controller.clock_mhz": 1}
    settings |= {"engine.type": "custom", "engine.custom.verify_cycles": 100_000}
    sizing = obusim.size({"seeds": 3, "set": settings}, tmp_path / "out", scheduler=cluster)
    design = obusim.load(sizing.folder).designs.iloc[0]
    capacity, saturation = design["capacity_per_s"], design["saturation_per_s"]
    assert 0.9 * saturation < capacity < design["capacity_per_s.high"] < 1.1 * saturation < 0.95 * 500
    assert design["load_headroom"] == pytest.approx(capacity / 200 - 1, abs=0.06)
    for share, holds in ((0.95, True), (1.1, False)):
        load = {"traffic.rate_hz": share * capacity, "run.seed": 99, "run.duration_s": 30}
        assert (obusim.run(sizing.best, settings=load).figures["rx.design_loss"] < 0.01) == holds

    # Halving the controller's time for a message gives the gain in closed form.
    service_s = 1 / saturation
    gain = service_s / (service_s - (service_s - 0.002) / 2) - 1
    assert design["gain.controller"] == pytest.approx(gain, abs=0.06) and design["gain.hash"] == 0
    assert design["bottleneck"] == "engine" and design["gain.engine"] > 0.5


class LuckyTrials:
    """Each engine sustains 120 neighbours, but the traffic of exactly 100 happens to be too much for one."""

    plan = SimpleNamespace(accepts=lambda point: True)

    def verdict(self, point, effort, counts_messages):
        load, engines = point.config["traffic.neighbours"], point.config["engine.count"]
        return SimpleNamespace(meets=load <= 120 * engines and load != 100 * engines, reasons=["it loses"])

    def result(self, point):
        return SimpleNamespace(runs=[SimpleNamespace(figures={}, number=lambda name: 0.5)])


def test_an_idle_block_is_not_credited_with_the_luck_of_other_loads():
    design = Point({}, [], {"traffic.neighbours": 100, "engine.count": 1, "hash.clock_mhz": 50}, {})
    saturation = Saturation(LuckyTrials(), design, Dial("traffic.neighbours", 100, 1000, "the limit"))
    gains = {block: search() for block, search in saturation.gain_searches().items()}
    assert gains["hash"].low == 0
    assert gains["engine"].low <= 1 <= gains["engine"].high * 1.05
