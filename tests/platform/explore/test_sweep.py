"""Specs, the store and its folder, through the Python API."""

import json
import shutil
from pathlib import Path

import pytest
from scipy import stats

import obusim
from obusim.plan import Plan
from obusim.spec import read_spec

CHECKOUT = Path(__file__).resolve().parents[3]
QUICK = {"run.duration_s": 1, "run.crypto": "none"}
CLEAN = """configs = ["motorway"]
seeds = 2
[set]
"run.duration_s" = 1
[grid]
"config" = ["glas", "huang"]
"cache.policy" = ["lru", "fifo"]
"traffic.neighbours" = [10, 20]
"""


@pytest.fixture
def sweep(cluster, tmp_path):
    def run(grid, settings=(), out="out", **more):
        spec = {"set": QUICK | dict(settings), "grid": grid, **more}
        return obusim.sweep(spec, tmp_path / out, scheduler=cluster, progress=False)

    return run


def planned(path, text):
    path.write_bytes(text.encode())
    plan = Plan(read_spec(path))
    return [
        (repr(point.labels), plan.job(point, seed).key)
        for point in plan.points.values()
        for seed in plan.seeds
    ]


def write_trace(path, stays):
    rows = [
        f"{time};{name};{20 * time + 30 * index};0"
        for time in range(max(stays.values()) + 1)
        for index, (name, stay) in enumerate(stays.items())
        if time <= stay
    ]
    path.write_text("\n".join(["timestep_time;vehicle_id;vehicle_x;vehicle_y", *rows, ""]))
    return {"traffic.source": "sumo", "traffic.file": path}


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "  \r\n\r\n"),
        str.upper,
        lambda text: text.replace("10,", "10.0,").replace("= 2\n", "= 2.0\n").replace("20]", '"20"]'),
        lambda text: text.replace('"huang"', '" Huang "').replace('"cache.policy"', '" cache.policy"'),
        lambda text: text.replace('"traffic.neighbours"', "traffic.neighbours").replace(
            '["motorway"]', '"motorway"'
        ),
        lambda text: text.replace('[set]\n"run.duration_s"', "[set.run]\nduration_s"),
        lambda text: text.replace("[10, 20]", '{ From = 10.0, to = "20", factor = 2 }'),
        lambda text: text.replace("seeds = 2\n", "") + '"run.seed" = [1, 2]',
    ],
)
def test_a_spec_as_people_type_it_plans_the_same_runs(tmp_path, retype):
    assert retype(CLEAN) != CLEAN
    assert planned(tmp_path / "typed.toml", retype(CLEAN)) == planned(tmp_path / "clean.toml", CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed = 3", 'unknown key "seed"; did you mean "seeds"?'),
        ("[traffic]\nneighbours = 3", "config keys go under [set] or [grid]"),
        ("[grid]\nseeds = 3", "move it above the first [section]"),
        ("seeds = 2.5", "seeds must be a whole number"),
        ("seeds = [1, 1]", "none twice"),
        ("seeds = [", "not valid TOML"),
        ("seeds = " + "[" * 5000, "nested too deeply"),
        ("grid = 3", "grid must be a table"),
        ('configs = ["motorwy"]', 'did you mean the preset "motorway"'),
        ('[grid]\n"cache.entires" = [1]', 'did you mean "cache.entries"'),
        ('[grid]\n"cache.entries" = []', "has no values"),
        ('[grid]\n"cache.entries" = [8, 8.0]', "has 8 twice"),
        ('[grid]\n"queue.depth" = [8, 241]', "not 241 (at queue.depth = 241)"),
        ('[grid]\n"queue.depth" = [8]\nQueue.Depth = [9]', "comes twice"),
        ('[grid]\n"queue.depth" = [8]\nmore = [{"queue.depth" = 9}]', "both set queue.depth"),
        ('configs = ["sumo"]\n[set]\n"traffic.file" = "absent.xml"', "absent.xml: No such file"),
        (
            'seeds = 501\n[grid]\n"cache.entries" = ' + str(list(range(100))),
            "50,100 runs are more than the limit",
        ),
        ('[grid]\n"cache.entries" = { from = 8 }', "is no range"),
        ('[grid]\n"cache.entries" = { from = 8, to = 4 }', "does not rise"),
        ('[grid]\n"cache.entries" = { from = 0, to = 4, factor = 2 }', "does not rise"),
        ('[grid]\n"cache.entries" = { from = 1, to = 4, by = 2 }', 'a range has no "by"'),
        ('[grid]\n"cache.entries" = { from = 1, to = "many" }', "needs a number for to"),
        ('[grid]\n"cache.entries" = { from = 1, to = 1e300 }', "limit of 50,000 values"),
        ('monotone = ["cache.entry"]\n[grid]\n"cache.entries" = [1]', 'did you mean "cache.entries"'),
        ('search = "bisect"\nminimise = ["energy"]', "finds the least area"),
        ('require = ["rx.los<0.01"]', 'did you mean "rx.loss"'),
        ('require = ["rx.loss<1%"]', "a share as 0.01"),
        ('require = ["rx.loss=0"]', "one of < <= == >= >"),
        ('minimise = ["latency_ms.rx"]', "name one of its parts"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_spec_is_refused_before_anything_is_written(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(obusim.InputError) as refusal:
        obusim.sweep(tmp_path / "bad.toml", tmp_path / "out")
    assert str(refusal.value).startswith(str(tmp_path / "bad.toml")) and cause in str(refusal.value)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "study", sorted((CHECKOUT / "configs/sweeps").glob("*.toml")), ids=lambda path: path.stem
)
def test_every_point_of_a_study_is_a_valid_config(study, caplog):
    assert Plan(read_spec(study, is_sizing="explore size" in study.read_text())).points
    assert all("wolkerstorfer engine lacks the curve" in record.getMessage() for record in caplog.records)


def test_a_row_holds_what_a_run_of_its_own_gives(sweep):
    result = sweep({"config": ["glas", "huang"], "traffic.neighbours": range(3, 5)}, {"run.seed": 7}, seeds=2)
    frame = result.results
    assert list(frame.columns[:4]) == ["config", "traffic.neighbours", "run.seed", "status"]
    assert list(frame["run.seed"]) == [7, 8] * 4
    row = frame.iloc[5]
    alone = obusim.run("huang", settings=QUICK | {"traffic.neighbours": 3, "run.seed": 8})
    assert row["latency_ms.rx.p99"] == alone.summary["latency_ms"]["rx"]["p99"]
    assert result.run(row["run"]).messages.equals(alone.messages)
    assert obusim.run(result.run(row["run"]).folder / "config.toml").summary == alone.summary
    assert obusim.load(result.folder).results.equals(frame)


def test_designs_see_the_same_traffic_and_are_compared_in_pairs(sweep):
    result = sweep({"engine.count": [1, 2]}, seeds=4)
    one, two = (group for _, group in result.results.groupby("engine.count"))
    arrivals = [
        [sorted(result.run(key).messages.query("direction == 'rx'")["arrival_ns"]) for key in group["run"]]
        for group in (one, two)
    ]
    assert arrivals[0] == arrivals[1] and arrivals[0][0] != arrivals[0][1]

    name = "latency_ms.rx.mean"
    (difference,) = result.differences(name).itertuples()
    assert (difference.low, difference.high) == pytest.approx(
        stats.ttest_rel(two[name], one[name]).confidence_interval()
    )
    interval = result.intervals(name).iloc[1]
    assert (interval.low, interval.high) == pytest.approx(
        stats.ttest_1samp(two[name], 0).confidence_interval()
    )


def test_only_what_is_missing_runs_and_the_tables_hold_only_the_latest_sweep(sweep, explore):
    assert sweep({"cache.entries": [1, 2]}).runs_made == 2
    assert sweep({"cache.entries": [1, 2, 3]}, seeds=2).runs_made == 4
    obusim.report(sweep({"cache.entries": [3]}).folder)
    result = sweep({}, {"cache.entries": 2, "run.threads": 5})
    assert result.runs_made == 0 and len(explore.table(result.folder / "results.csv")) == 1
    assert not (result.folder / "report.html").exists()

    (result.folder / "runs" / result.results["run"][0] / "summary.json").write_text("{")
    assert sweep({}, {"cache.entries": 2}).runs_made == 1


def test_a_key_follows_the_content_of_input_files_and_of_the_simulator(sweep, tmp_path, monkeypatch):
    settings = write_trace(tmp_path / "a.csv", {"ego": 3, "car": 3})
    assert sweep({}, settings).runs_made == 1
    assert sweep({}, write_trace(tmp_path / "größer b.csv", {"ego": 3, "car": 3})).runs_made == 0
    assert sweep({}, write_trace(tmp_path / "a.csv", {"ego": 3, "bus": 3})).runs_made == 1

    other = shutil.copy(obusim.simulator.find_simulator(), tmp_path / "obusim")
    monkeypatch.setenv("OBUSIM", str(other))
    assert sweep({}, settings).runs_made == 0
    with other.open("ab") as file:
        file.write(b"another build")
    assert list((result := sweep({}, settings)).results["status"]) == ["ok"] and result.runs_made == 1


def test_workers_get_a_firmware_with_its_includes_and_a_failed_run_is_a_row(
    sweep, cluster, tmp_path, monkeypatch
):
    source = tmp_path / "source"
    (source / "lib").mkdir(parents=True)
    (source / "idle.psm").write_text('INCLUDE "lib/body.psm"\n')
    (source / "broken.psm").write_text("RETURN\n")
    (tmp_path / "link").symlink_to(source)
    grid = {"controller.firmware": [tmp_path / "link/idle.psm", tmp_path / "link/broken.psm"]}
    (source / "lib/body.psm").write_text("halt: JUMP halt\n")
    assert sweep(grid).runs_made == 2
    (source / "lib/body.psm").write_text("LOAD s0, 01\nhalt: JUMP halt\n")

    # The files vanish once they are sent, as for a worker on another machine.
    register = cluster.register_plugin
    monkeypatch.setattr(
        cluster,
        "register_plugin",
        lambda *a, **k: (register(*a, **k), shutil.rmtree(source, ignore_errors=True)),
    )
    result = sweep(grid)
    idle, broken = result.results.to_dict("records")
    assert result.runs_made == 2 and idle["status"] == "ok" and idle["findings.stalled"]
    assert result.run(idle["run"]).config["controller.firmware"] == str(source / "idle.psm")
    assert (
        broken["status"] == "failed"
        and "broken.psm:1" in broken["error"]
        and "obusim-" not in broken["error"]
    )


def test_replications_draw_the_ego_from_those_that_stay_long_enough(sweep, tmp_path):
    settings = write_trace(tmp_path / "t.csv", {"a": 4, "b": 3, "c": 2, "brief": 1})
    settings |= {"traffic.draw_ego": True, "run.duration_s": 2}
    frame = sweep({"engine.count": [1, 2]}, settings, seeds=10).results
    one, two = (list(group["source.ego"]) for _, group in frame.groupby("engine.count"))
    assert one == two and set(one) == {"a", "b", "c"}


def test_a_name_that_looks_like_a_formula_stays_text(sweep, explore):
    result = sweep({"variant": [{"name": '=SUM(1,"2")', "queue.depth": 4}, {"queue.depth": 5}]})
    for table in ("results.csv", "intervals.csv"):
        assert {row["variant"] for row in explore.table(result.folder / table)} == {
            '\'=SUM(1,"2")',
            "queue.depth=5",
        }
    assert explore.table(result.folder / "differences.csv")[0]["against"].startswith("'=")


def test_a_file_of_the_users_is_never_replaced(sweep, tmp_path):
    out = tmp_path / "out"
    (out / "runs").mkdir(parents=True)
    for name in ("results.csv", "report.html", "runs/notes.txt"):
        (out / name).write_text("mine")
    with pytest.raises(obusim.InputError, match=r"results\.csv: obusim did not write"):
        sweep({})
    assert [path.name for path in (out / "runs").iterdir()] == ["notes.txt"]

    (out / "results.csv").rename(out / "mine.csv")
    sweep({})
    with pytest.raises(obusim.InputError, match=r"report\.html: obusim did not write"):
        obusim.report(out)
    (out / "intervals.csv").write_text("mine")
    with pytest.raises(obusim.InputError, match="changed since"):
        sweep({})
    assert {
        (out / n).read_text() for n in ("mine.csv", "report.html", "intervals.csv", "runs/notes.txt")
    } == {"mine"}


def test_a_folder_that_cannot_take_a_sweep_is_refused(sweep, tmp_path):
    obusim.run(settings=QUICK, out=tmp_path / "run")
    with pytest.raises(obusim.InputError, match="single run"):
        sweep({}, out="run")
    with pytest.raises(obusim.InputError, match="cannot write results there"):
        sweep({}, out="run/host.json/below")


def test_a_later_format_is_refused_and_left_alone(sweep):
    out = sweep({}).folder
    (out / "sweep.json").write_text(json.dumps(json.loads((out / "sweep.json").read_text()) | {"format": 2}))
    for action in (lambda: obusim.load(out), lambda: sweep({})):
        with pytest.raises(obusim.InputError, match="its format is 2, and this release reads 1"):
            action()


def test_the_command_names_bad_input_in_one_line(explore, tmp_path):
    assert explore("report", tmp_path, status=2).stderr.count("\n") == 1
    refusal = explore("size", tmp_path / "absent.toml", "--out", tmp_path / "out", status=2).stderr
    assert refusal == f"{tmp_path / 'absent.toml'}: cannot read: No such file or directory\n"
