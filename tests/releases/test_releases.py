"""What users stored with a release opens in every later one. Never change a release's folder."""

import csv
import json
import shutil
import subprocess
import tomllib
from pathlib import Path
from statistics import mean

import pytest

import obusim
from obusim.simulator import find_simulator

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/config.toml"))
SWEEP_TABLES = ("results.csv", "intervals.csv", "differences.csv")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "stored"))


def printed(folder, *arguments):
    done = subprocess.run(
        [find_simulator(), *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def run(folder, *arguments):
    """Into the stored result folder, which a new run must know for its own."""
    printed(folder, "run", *arguments, "--out", "results")
    return json.loads((folder / "results/summary.json").read_text())


def leaves(table, prefix=""):
    found = {}
    for name, value in table.items() if isinstance(table, dict) else enumerate(table):
        is_table = isinstance(value, dict) or (name == "by_distance" and isinstance(value, list))
        found |= leaves(value, f"{prefix}{name}.") if is_table else {f"{prefix}{name}": value}
    return found


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def assert_same_cells(frame, rows):
    assert list(frame.columns) == list(rows[0]) and len(frame) == len(rows)
    for loaded, gaps, row in zip(
        frame.to_dict("records"), frame.isna().to_dict("records"), rows, strict=True
    ):
        for column, text in row.items():
            value = loaded[column]
            if gaps[column] or not text:
                assert gaps[column] and not text, column
            elif isinstance(value, str | bool):
                assert text == (value if isinstance(value, str) else str(value).lower()), column
            else:
                assert value == pytest.approx(float(text), rel=1e-9, abs=0), column


def report_of(folder):
    """Its text, and its plots by name."""
    page = obusim.report(folder).read_text(encoding="utf-8")
    text, rest = page.split('<script type="application/json" id="plots">', 1)
    return text, {name: views[0][1]["data"] for name, views in json.loads(rest.split("</script>")[0]).items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def verification_cycles(folder):
    """The mean on a hit and on a miss of the cache."""
    with (folder / "results/messages.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["outcome"] == "verified"]
    return [mean(int(row["engine_cycles"]) for row in rows if row["cache"] == use) for use in ("hit", "miss")]


def test_every_key_of_a_config_keeps_its_value_and_every_figure_is_still_given(stored):
    before = json.loads((stored / "results/summary.json").read_text())
    after = run(stored, "config.toml")
    config = leaves(tomllib.loads((stored / "config.toml").read_text()))
    assert config.items() <= json.loads(printed(stored, "config", "config.toml", "--json"))["config"].items()
    assert leaves(before["config"]).items() <= leaves(after["config"]).items()
    assert leaves(before).keys() <= leaves(after).keys()


def test_a_config_still_describes_the_same_design_on_the_same_road(stored):
    """Latencies are left out, since corrections move them; so is which frames arrive and which carry a
    certificate, as the radio and the senders' rules decide. A message's cycles vary by 1% with its bytes."""
    cycles_before = verification_cycles(stored)
    before = leaves(json.loads((stored / "results/summary.json").read_text()))
    after = leaves(run(stored, "config.toml"))
    names = ["simulated_s", "source.neighbours.distinct", "tx.signed"]
    assert {name: after[name] for name in names} == {name: before[name] for name in names}
    assert after[f"area.other_units.{before['area.unit']}"] == before["area.blocks.engine"]
    assert verification_cycles(stored) == pytest.approx(cycles_before, rel=0.01)


def test_a_firmware_image_keeps_its_words_and_gives_the_verdicts_of_the_built_in_one(stored):
    assert printed(stored, "asm", "firmware.hex").split() == (stored / "firmware.hex").read_text().split()

    faults = ("forged", "forged_certificate", "expired", "unknown_issuer", "stale", "malformed", "replay")
    settings = ["--set=run.duration_s=2", *(f"--set=traffic.{fault}_fraction=0.05" for fault in faults)]

    def verdicts(*more):
        run(stored, "huang", *settings, *more)
        rows = table(stored / "results/messages.csv")
        return {(row["direction"], row["id"]): (row["sender"], row["outcome"]) for row in rows}

    old = verdicts("--set=controller.firmware=firmware.hex")
    assert old == verdicts()
    assert {"verified", "signed", "bad_signature", "bad_certificate", "expired", "stale", "replayed"} <= {
        outcome for _, outcome in old.values()
    }


def test_a_result_folder_loads_with_every_value(stored):
    summary = json.loads((stored / "results/summary.json").read_text())
    loaded = obusim.load(stored / "results")
    assert loaded.summary == summary and loaded.config == leaves(summary.pop("config"))
    del summary["schema"], summary["awareness"]["worst_heard"]
    assert loaded.figures == leaves(summary)
    for name in ("messages", "timeseries", "latency"):
        assert_same_cells(getattr(loaded, name), table(stored / f"results/{name}.csv"))


def test_the_report_of_a_result_folder_shows_the_stored_values(stored):
    before = contents(stored)
    summary = json.loads((stored / "results/summary.json").read_text())
    text, plots = report_of(stored / "results")
    assert f"<b>{summary['latency_ms']['rx']['p99']:.3g} ms</b>" in text
    assert plots["stages"][0]["x"] == list(summary["latency_ms"]["rx_stages"].values())
    assert plots["outcomes"][0]["x"] == [count for count in summary["rx"]["outcomes"].values() if count]
    series = table(stored / "results/timeseries.csv")
    assert plots["load"][0]["y"] == [float(row["offered_per_s"]) for row in series]
    assert before.items() <= contents(stored).items()


def test_a_sweep_folder_loads_with_every_value(stored):
    sweep = obusim.load(stored / "sweep")
    for frame, name in zip(
        (sweep.results, sweep.intervals(), sweep.differences()), SWEEP_TABLES, strict=True
    ):
        assert_same_cells(frame, table(stored / "sweep" / name))
    for key in sweep.results["run"]:
        assert_same_cells(sweep.run(key).messages, table(stored / "sweep/runs" / key / "messages.csv"))


def test_the_report_of_a_sweep_folder_shows_the_stored_values(stored):
    before = contents(stored)
    _, plots = report_of(stored / "sweep")
    rows = table(stored / "sweep/intervals.csv")
    for figure, scale in (("latency_ms.rx.p99", 1), ("utilisation.engine", 100)):
        means = [scale * float(row["mean"]) for row in rows if row["figure"] == figure]
        assert plots[figure][0]["y"] == pytest.approx(means)
    assert before.items() <= contents(stored).items()


@pytest.mark.parametrize("folder", ["results", "sweep"])
def test_a_report_says_when_another_release_made_its_figures(stored, folder):
    today = printed(stored, "--version").split()[-1]
    for version in (today, "0.0.7"):
        for host in (stored / folder).rglob("host.json"):
            host.write_text(json.dumps(json.loads(host.read_text()) | {"version": version}))
        assert (f"made by obusim {version}" in report_of(stored / folder)[0]) == (version != today)


def test_a_sweep_that_is_resumed_keeps_the_stored_runs_and_trusts_none_of_them(stored):
    """An older simulator's figures may have been corrected since."""
    runs = contents(stored / "sweep/runs")
    before = obusim.load(stored / "sweep").results
    with pytest.raises(obusim.InputError, match="results of a sweep"):
        obusim.run(out=stored / "sweep")
    after = obusim.sweep(stored / "sweep.toml", stored / "sweep", workers=1, progress=False)
    assert after.runs_made == len(before) and not set(after.results["run"]) & set(before["run"])
    assert after.results[["config", "run.seed", "status"]].equals(before[["config", "run.seed", "status"]])
    assert_same_cells(after.results, table(stored / "sweep/results.csv"))
    assert runs.items() <= contents(stored / "sweep/runs").items()
    assert obusim.sweep(stored / "sweep.toml", stored / "sweep").runs_made == 0


def test_an_edited_table_of_a_stored_sweep_is_not_replaced(stored):
    with (stored / "sweep/intervals.csv").open("a") as file:
        file.write("mine\n")
    before = contents(stored)
    with pytest.raises(obusim.InputError, match=r"intervals\.csv: obusim did not write"):
        obusim.sweep(stored / "sweep.toml", stored / "sweep")
    assert contents(stored) == before
