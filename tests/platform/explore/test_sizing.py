"""Judging, ranking and bisection, on made-up figures and on the simulator."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import obusim
from obusim.capacity import Bisection
from obusim.intervals import binomial_upper_bound, interval_of
from obusim.ranking import DEFAULT_OBJECTIVES, Ranking, pareto_front
from obusim.records import PointResult, Replication
from obusim.requirement import conditions_of, judge
from obusim.simulator import find_simulator

P99 = "latency_ms.rx.p99"
UNDER_20_MS = conditions_of([f"{P99}<20"])
SPEC = """
seeds = 3
require = ["latency_ms.rx.p99<80", "rx.loss<0.01"]
minimise = ["area", "latency_ms.rx.p99"]
capacity = "smallest"
[set]
"run.duration_s" = 5
"run.warmup_s" = 2
"run.crypto" = "none"
"traffic.neighbours" = 13
"traffic.mean_contact_s" = 0
"traffic.pseudonym_change_s" = 0
"output.messages" = false
[grid]
"engine.count" = [3, 2, 1]
"""
seeded = settings(derandomize=True, database=None, deadline=None)


def point(latencies=(5, 5, 5), labels=(), **figures):
    usual = {"rx.design_loss": 0, "rx.honest": 5000, "rx.offered": 5000, "rx.in_flight": 0}
    usual |= {"rx.verified": 1, "area.memory_bits": 1}
    usual |= {name.replace("__", "."): value for name, value in figures.items()}
    return PointResult(
        dict(labels), [Replication(i, "", usual | {P99: p99}) for i, p99 in enumerate(latencies)]
    )


def design(name, area, unit="kGE", p99=5, load=1, **figures):
    return point((p99,) * 3, {"name": name, "load": load}, area__total=area, area__unit=unit, **figures)


def verdict(result, conditions=UNDER_20_MS):
    return judge([result], conditions)[0]


def names(ranking, flag):
    return [d.point.labels["name"] for d in ranking.designs if getattr(d, flag)]


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (point((21, 22, 23)), "latency_ms.rx.p99 is 22 ms (needs < 20 ms)"),
        # Student's t for two degrees of freedom is 4.303.
        (point((17, 18, 19)), "is 18 ms, but its bound is 20.5 ms"),
        (point((5, None, 5)), "has no value in 1 of 3 runs"),
        (point(rx__design_loss=0.5), "rx.design_loss is 50% (needs < 1%)"),
        (point(tx__requested=10, tx__loss=1), "tx.loss is 100%"),
        (point(rx__honest=100), "300 messages bound it only to 1.22%"),
        (point(rx__in_flight=200, findings__overloaded=True), "4.0% of the messages still wait"),
        (point(findings__stalled=True), "stalls"),
        (PointResult({}, [Replication(4, "", None, "stack overflow")]), "seed 4 failed: stack overflow"),
    ],
)
def test_a_design_that_misses_is_told_why(result, reason):
    (given_reason,) = verdict(result).reasons
    assert reason in given_reason


def test_headroom_is_measured_from_the_nearest_bound():
    assert verdict(point((9, 10, 11))).headroom == pytest.approx(1 - (10 + 4.303 / 3**0.5) / 20, abs=1e-4)


def test_a_floor_is_judged_by_the_lower_bound():
    floor = conditions_of([f"{P99}>16"])
    assert not verdict(point((17, 18, 19)), floor).meets and verdict(point((19, 20, 21)), floor).meets


def test_each_of_many_designs_gets_its_own_verdict():
    broken = PointResult({}, [Replication(0, "", None, "crash")] * 3)
    points = [broken if index % 7 == 0 else point((index % 40,) * 3) for index in range(4000)]
    expected = [index % 7 != 0 and index % 40 < 20 for index in range(4000)]
    assert [one.meets for one in judge(points, UNDER_20_MS)] == expected


def test_a_channel_that_is_more_than_full_keeps_its_interval():
    runs = [Replication(seed, "", {"channel.busy_ratio": busy}) for seed, busy in enumerate((1.4, 1.5, 1.6))]
    interval = interval_of(PointResult({}, runs), "channel.busy_ratio")
    assert interval.high == pytest.approx(1.5 + 0.4303 / 3**0.5, abs=1e-4)


@pytest.mark.parametrize(
    "require", [["latency<1000"], ["latency<1000", "loss<0.9"], ["loss<0.2"], ["latency_ms.tx.p99<1000"]]
)
def test_a_sizing_with_one_seed_and_a_run_give_one_answer(cluster, tmp_path, require):
    settings = {"run.duration_s": 2, "run.crypto": "none", "traffic.neighbours": 30}
    grid = {"engine.count": [1, 8], "queue.depth": [32, 240]}
    spec = {"set": settings, "grid": grid, "seeds": 1, "require": require, "capacity": "none"}
    sizing = obusim.size(spec, tmp_path / "sized", scheduler=cluster)
    passed = []
    for key in sizing.results["run"]:
        command = [find_simulator(), "run", sizing.run(key).folder / "config.toml", "--out", tmp_path / "run"]
        command += [f"--require={condition}" for condition in require]
        passed.append(subprocess.run(command, capture_output=True, check=False).returncode == 0)
    assert passed == list(sizing.designs["meets"]) and any(passed)


def test_with_no_event_the_binomial_bound_has_its_closed_form():
    assert binomial_upper_bound(0, 300) == pytest.approx(1 - 0.025 ** (1 / 300))


@seeded
@given(st.lists(st.tuples(*[st.tuples(st.integers(0, 4))] * 3), max_size=20))
def test_the_front_is_what_nothing_dominates(costs):
    def is_beaten(cost):
        return any(other != cost and all(a <= b for a, b in zip(other, cost, strict=True)) for other in costs)

    assert sorted(pareto_front(costs)) == [index for index, cost in enumerate(costs) if not is_beaten(cost)]


@seeded
@given(st.integers(0, 6000), st.integers(1, 4096))
def test_bisection_finds_the_threshold_in_few_steps(threshold, trial):
    search = Bisection(4096)
    for _ in range(25):
        search.record(trial, trial <= threshold)
        if (trial := search.next_trial()) is None:
            break
    assert trial is None and search.sustained == min(threshold, 4096)


def test_areas_are_compared_only_in_like_units_and_memory_breaks_ties():
    designs = [
        design("unknown", None, None),
        design("large", 200),
        design("roomy", 100, area__memory_bits=9),
        design("small", 100),
        design("fast", 300, p99=1),
        design("lossy", 1, rx__design_loss=0.2),
        design("fpga", 2, "slices", p99=1),
    ]
    ranking = Ranking(designs, [], UNDER_20_MS, DEFAULT_OBJECTIVES)
    assert names(ranking, "on_front") == ["unknown", "small", "fast", "fpga"]
    assert names(ranking, "is_smallest") == ["unknown", "small", "fpga"]
    assert ranking.best.point.labels["name"] == "small"


def test_energy_puts_a_design_on_the_front():
    designs = [design("small", 1, energy__per_verified_uj=9), design("frugal", 2, energy__per_verified_uj=1)]
    assert names(Ranking(designs, [], UNDER_20_MS, DEFAULT_OBJECTIVES), "on_front") == ["small", "frugal"]


def test_the_best_design_meets_the_requirement_under_every_load():
    designs = [
        design("one", 1),
        design("one", 1, p99=30, load=2),
        design("two", 2),
        design("two", 2, p99=9, load=2),
    ]
    ranking = Ranking(designs, ["load"], UNDER_20_MS, DEFAULT_OBJECTIVES)
    assert [d.is_smallest for d in ranking.designs] == [True, False, False, True]
    assert ranking.best.point.labels == {"name": "two", "load": 2}


@pytest.fixture(scope="module")
def sized(explore, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sizing")
    (folder / "spec.toml").write_text(SPEC)
    assert (
        "The smallest is engine.count = 2." in explore("size", "spec.toml", "--out", "out", cwd=folder).stdout
    )
    return folder / "out"


def test_the_best_design_holds_on_fresh_seeds_and_one_engine_fewer_does_not(sized, tmp_path):
    def status(*options):
        command = [find_simulator(), "run", sized / "best.toml", "--out", tmp_path, *options]
        command += ["--require", "latency_ms.rx.p99<80", "--require", "rx.loss<0.01"]
        return subprocess.run(command, capture_output=True, check=False).returncode

    for seed in range(100, 105):
        assert status("--set", f"run.seed={seed}") == 0
        assert obusim.load(tmp_path).config["engine.count"] == 2
        assert status("--set", f"run.seed={seed}", "--set", "engine.count=1") == 1


def test_each_design_has_its_headroom_or_its_reason(sized, explore):
    three, two, one = explore.table(sized / "designs.csv")
    assert [row["meets"] for row in (three, two, one)] == ["true", "true", "false"]
    assert float(three["headroom"]) > float(two["headroom"]) > 0 and two["front"] == "true"
    assert "rx.loss is" in one["reason"] and one["front"] == "false" and not one["file"]
    assert (sized / two["file"]).read_bytes() == (sized / "best.toml").read_bytes()
    assert obusim.load(sized).designs["max_neighbours"][1] == int(two["max_neighbours"])


def test_a_design_sustains_its_most_neighbours_and_not_one_more(sized, explore, cluster, tmp_path):
    most = int(explore.table(sized / "designs.csv")[1]["max_neighbours"])
    spec = {"configs": [sized / "best.toml"], "seeds": 3, "require": [f"{P99}<80"], "capacity": "none"}
    result = obusim.size(
        spec | {"grid": {"traffic.neighbours": [most, most + 1]}}, tmp_path, scheduler=cluster
    )
    assert list(result.designs["meets"]) == [True, False] and result.best is None
    # Two engines of the paper's 110 verifications a second, and ten beacons from each neighbour.
    assert 13 <= most < 22


def test_a_sweep_leaves_no_file_of_an_earlier_sizing(cluster, tmp_path):
    spec = {"set": {"run.duration_s": 1, "run.crypto": "none"}, "seeds": 2, "capacity": "none"}
    assert obusim.size(spec | {"require": ["rx.loss<0.9"]}, tmp_path, scheduler=cluster).best.is_file()
    assert obusim.sweep(spec, tmp_path, scheduler=cluster).runs_made == 0
    assert not [*tmp_path.glob("*.toml"), *tmp_path.glob("designs/*"), *tmp_path.glob("designs.csv")]


def test_on_a_trace_the_search_finds_the_equipped_share(cluster, tmp_path):
    rows = [f"{time},car{n},{500 + 10 * time + n},0" for time in range(5) for n in range(101)]
    (tmp_path / "road.csv").write_text("\n".join(["time,id,x,y", *rows]))
    settings = {"traffic.file": tmp_path / "road.csv", "run.crypto": "none", "run.warmup_s": 2}
    grid = {"config": ["glas", "huang"]}
    spec = {
        "configs": ["sumo"],
        "seeds": 1,
        "capacity": "all",
        "set": settings | {"cache.entries": 128},
        "grid": grid,
    }
    obusim.size(spec, tmp_path / "out", scheduler=cluster)
    designs = obusim.load(tmp_path / "out").designs
    slow, fast = designs["max_equipped_share"]
    # The paper's engine keeps up with about ten of the hundred others, and the seed draws who is equipped.
    assert 0.03 < slow < 0.2
    assert fast == 1
    assert designs["max_equipped_share.limited_by"][0].startswith(f"with {round(100 * slow) + 1}% equipped")
    assert "100% equipped" in Path(obusim.report(tmp_path / "out")).read_text()


def test_the_search_for_neighbours_stops_where_the_channel_is_full(cluster, tmp_path):
    settings = {"run.duration_s": 1, "run.crypto": "none", "channel.model": "80211p", "cache.entries": 4096}
    spec = {"configs": ["huang"], "seeds": 1, "set": settings | {"traffic.neighbours": 128}}
    design = obusim.size(spec, tmp_path, scheduler=cluster).designs.iloc[0]
    # A beacon with its certificate takes about 0.65 ms of air, so 154 senders fill the channel. The radio
    # senses those within 409 m, of whom 113 are neighbours.
    assert 90 < design["max_neighbours"] < 140
    assert design["max_neighbours.limited_by"].startswith("the channel is full")


@pytest.mark.parametrize("condition", ["rx.loss<1", "loss<5", "cache.hit_rate>99"])
def test_a_share_typed_as_a_percentage_is_refused(condition, tmp_path):
    spec = {"require": [condition], "seeds": 1, "capacity": "none", "set": {"run.duration_s": 0.1}}
    with pytest.raises(obusim.InputError, match="runs from 0 to 1"):
        obusim.size(spec, tmp_path)


def test_the_curve_is_a_load_and_no_design(cluster, tmp_path):
    settings = {"run.duration_s": 3, "run.warmup_s": 1, "run.crypto": "none", "traffic.neighbours": 11}
    grid = {"engine.count": [1, 2], "security.curve": ["p256", "p224"]}
    spec = {"seeds": 2, "capacity": "none", "set": settings, "grid": grid}
    assert obusim.size(spec, tmp_path, scheduler=cluster).case_axes == ["security.curve"]


def test_a_single_run_is_kept_out_of_a_sweeps_folder(sized):
    done = subprocess.run(
        [find_simulator(), "run", "--out", sized], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2 and "results of a sweep" in done.stderr
    assert not (sized / "summary.json").exists()
