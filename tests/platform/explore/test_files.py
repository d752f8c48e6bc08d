"""What the Python tools read stays, and what they write keeps the user's names whole."""

import csv
import io
import os
import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import obusim
from obusim.files import csv_bytes

QUICK = {"run.duration_s": 1, "run.crypto": "none"}
SIZING = {"set": QUICK, "seeds": 2, "capacity": "none", "require": ["loss<0.9"]}


def write_trace(path, *names):
    steps = (
        f'<timestep time="{time}">'
        + "".join(f'<vehicle id={quoteattr(n)} x="{500 + 9 * i + time}" y="0"/>' for i, n in enumerate(names))
        + "</timestep>"
        for time in range(2)
    )
    path.write_text(f"<fcd-export>{''.join(steps)}</fcd-export>")
    return {"traffic.source": "sumo", "traffic.file": path}


@pytest.fixture
def sized(cluster, tmp_path):
    return obusim.size(SIZING, tmp_path / "out", scheduler=cluster).folder


@pytest.mark.parametrize("name", ["best.toml", "designs/1.toml"])
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_a_design_that_a_sweep_starts_from_is_kept_and_one_that_a_sizing_would_replace_is_refused(
    cluster, sized, link, name
):
    config, before = sized / name, (sized / name).read_bytes()
    if link:
        link(sized / name, config := sized.parent / "mine.toml")
    with pytest.raises(obusim.InputError, match="this command reads the file"):
        obusim.size(SIZING | {"configs": [config]}, sized, scheduler=cluster)
    obusim.sweep({"grid": {"config": [config]}}, sized, scheduler=cluster)
    assert [path.relative_to(sized) for path in (*sized.glob("*.toml"), *sized.glob("designs/*"))] == [
        Path(name)
    ]
    assert (sized / name).read_bytes() == before
    assert obusim.size(SIZING, sized, scheduler=cluster).best.is_file()


def test_an_edited_design_is_the_users_own(cluster, sized):
    edited = (sized / "best.toml").read_text() + "# mine\n"
    (sized / "best.toml").write_text(edited)
    obusim.sweep({"configs": [sized / "best.toml"]}, sized, scheduler=cluster)
    with pytest.raises(obusim.InputError, match="changed since"):
        obusim.size(SIZING, sized, scheduler=cluster)
    assert (sized / "best.toml").read_text() == edited


def test_inputs_inside_the_store_stay_where_they_are(cluster, sized):
    draft = sized / "runs/.obusim-draft-killed"
    draft.mkdir()
    (draft / "spec.toml").write_text('set = {run.duration_s = 0.1, run.crypto = "none"}')
    result = obusim.sweep(draft / "spec.toml", sized, scheduler=cluster)
    assert (draft / "spec.toml").exists()

    stored = result.run(result.results["run"][0]).folder
    (stored / "summary.json").write_text("{")
    with pytest.raises(obusim.InputError, match="reads a file beside it"):
        obusim.sweep({"configs": [stored / "config.toml"]}, sized, scheduler=cluster)
    assert (stored / "config.toml").exists()


def test_a_run_from_python_keeps_its_capture(tmp_path):
    obusim.run(settings={"run.duration_s": 0.3, "output.pcap": True}, out=tmp_path)
    obusim.run("capture", settings={"traffic.file": tmp_path / "air.pcap"}, out=tmp_path)
    assert (tmp_path / "air.pcap").exists()


def is_formula(cell):
    return cell.lstrip().startswith(("=", "+", "-", "@"))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("\r\n\t \"',;=+-@a", max_size=5), min_size=2, max_size=2))
def test_any_text_comes_back_from_a_table_as_one_cell_and_no_formula(texts):
    table = csv_bytes(["a", "b"], [dict(zip("ab", texts, strict=True))]).decode()
    _, row = csv.reader(io.StringIO(table, newline=""))
    for cell, text in zip(row, texts, strict=True):
        assert cell in (text, "'" + text) and not is_formula(cell)


def test_names_with_line_ends_stay_in_their_cells(cluster, explore, tmp_path):
    ego, *others = names = ["bus\r=2+2", "van\r@x", "cab\n=3"]
    spec = {"set": QUICK | write_trace(tmp_path / "t.xml", *names)}
    result = obusim.sweep(spec, tmp_path / "out", scheduler=cluster)
    (row,) = explore.table(result.folder / "results.csv")
    assert row["source.ego"] == ego
    messages = explore.table(result.run(row["run"]).folder / "messages.csv")
    assert {message["vehicle"] for message in messages} == {"", *others}


def test_a_formula_behind_blanks_stays_text_in_a_runs_table(explore, tmp_path):
    names = ["\n=2+2", " =3", "\r@x", " \t-1"]
    run = obusim.run(settings=QUICK | write_trace(tmp_path / "t.xml", "ego", *names))
    vehicles = {message["vehicle"] for message in explore.table(run.folder / "messages.csv")} - {""}
    assert len(vehicles) == len(names) and not any(map(is_formula, vehicles))


@pytest.mark.parametrize("is_local", [True, False])
def test_a_sizing_works_in_a_folder_whose_name_is_not_utf8(cluster, explore, tmp_path, is_local):
    folder = tmp_path / os.fsdecode(b"caf\xe9 100%41")
    folder.mkdir()
    write_trace(folder / "t.xml", "ego", "car")
    spec = 'configs = ["sumo"]\nseeds = 1\nrequire = ["loss<0.9"]\nset.traffic.file = "t.xml"'
    (folder / "spec.toml").write_text(spec)
    where = ["--workers", "1"] if is_local else ["--scheduler", cluster.scheduler.address]
    arguments = ("size", "spec.toml", "--out", folder / "out", *where)
    assert str(folder / "out/best.toml") in explore(*arguments, cwd=folder, errors="surrogateescape").stdout
    sizing = obusim.load(folder / "out")
    stored = sizing.run(sizing.results["run"][0])
    assert stored.summary["rx"]["verified"] > 0
    for config in (sizing.best, stored.folder / "config.toml"):
        assert obusim.run(config).figures == stored.figures


@pytest.mark.parametrize("command", ["report", "sweep", "--help", "--version"])
def test_a_full_standard_output_is_named_and_costs_no_result(cluster, explore, tmp_path, command):
    arguments = []
    if command == "report":
        arguments = [obusim.run(settings=QUICK, out=tmp_path / "out").folder]
    elif command == "sweep":
        (tmp_path / "spec.toml").write_text("set.run.duration_s = 0.1")
        arguments = ["spec.toml", "--out", "out", "--scheduler", cluster.scheduler.address]
    with open("/dev/full", "wb") as full:
        line = [*explore.command, command, *arguments]
        done = subprocess.run(line, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "standard output: cannot write: No space left on device"
    assert (tmp_path / "out/report.html").exists() == bool(arguments)
