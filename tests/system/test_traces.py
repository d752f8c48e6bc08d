"""Traces as people have them: with persons, in any order, on their own clocks, in other units, as Parquet."""

import json
import math
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

FAST = {"run.crypto": "none", "traffic.range_m": 100, "traffic.ego": "1"}
# The start in metres and the velocity of each vehicle. The first is the ego, and the last stays out of range.
CARS = {"1": (500, 0, 20, 0), "2": (530, 4, 22, 0), "3": (700, -4, -25, 0), "4": (2000, 8, 10, 0)}
SECONDS = range(7)


def place(car, time):
    x, y, east, north = CARS[car]
    return x + east * time, y + north * time


def table(header, rows, separator=","):
    return "\n".join([header, *(separator.join(map(str, row)) for row in rows)]) + "\n"


def plain_rows():
    return [(time, car, *place(car, time)) for time in SECONDS for car in CARS]


@pytest.fixture(autouse=True)
def package_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def play(obusim, content, **settings):
    more = {f"traffic.{key}": value for key, value in settings.items()}
    file = content if isinstance(content, Path) else obusim.write("trace", content)
    return obusim.run("sumo", settings={**FAST, "traffic.file": file, **more})


def refusal(obusim, content, *settings):
    obusim.write("trace", content)
    return obusim.refusal(
        "run", "sumo", "--set=traffic.file=trace", *(f"--set=traffic.{s}" for s in settings)
    )


def heard(result):
    """Who was heard when and from how far, whatever number the run gave the vehicle."""
    return [
        (row["vehicle"], int(row["arrival_ns"]) / 1e9, float(row["distance_m"])) for row in result.received
    ]


def expect_the_cars(result, times=SECONDS):
    counts = [sum(math.dist(place("1", t), place(car, t)) <= 100 for car in CARS) - 1 for t in times]
    assert result.summary["source"]["neighbours"] == {
        "distinct": 2,
        "max": 2,
        "mean": pytest.approx(sum(counts) / len(counts), abs=1e-3),
    }
    for car, time, distance in heard(result):
        assert distance == pytest.approx(math.dist(place("1", time), place(car, time)), abs=0.11)
    # At 10 Hz: the second throughout, and the third from 2.2 s on.
    assert len(heard(result)) == pytest.approx(60 + 38, abs=2)


@pytest.mark.parametrize(
    ("columns", "vehicle", "person"),
    [
        ("tag", "vehicle", "person"),
        ("tag", "vehicle", "container"),
        ("type", "DEFAULT_VEHTYPE", "DEFAULT_PEDTYPE"),
        ("lane", "a_0", ""),
        ("edge", "", "a"),
        ("lane;edge", "a_0;", ";a"),
        ("type;lane;edge", "car;;a", "DEFAULT_PEDTYPE;;a"),
    ],
)
@pytest.mark.parametrize("prefix", ["", "vehicle_", "person_"])
def test_persons_are_left_out_though_they_come_first_and_share_ids(obusim, prefix, columns, vehicle, person):
    names = [prefix + name for name in ("id", "x", "y", *columns.split(";"))]
    rows = [(time, walker, 550, 9, person) for time in range(-2, 9) for walker in ("2", "9")]
    rows += [(*row, vehicle) for row in plain_rows()]
    header = ";".join(["timestep_time" if prefix else "time", *names])
    result = play(obusim, table(header, sorted(rows, key=lambda row: row[0]), ";"), ego='""')
    expect_the_cars(result)
    assert "persons or containers: 22, from line 2" in result.stderr


def test_a_vehicle_that_leaves_the_road_makes_no_persons_of_the_others(obusim):
    rows = [(*row, "" if row[:2] == (3, "4") else "a") for row in plain_rows()]
    expect_the_cars(play(obusim, table("time,id,x,y,edge", rows)))


@pytest.mark.parametrize("seed", range(3))
def test_rows_may_come_in_any_order_and_twice(obusim, seed):
    rows = plain_rows() + plain_rows()[::3]
    random.Random(seed).shuffle(rows)
    expect_the_cars(play(obusim, table("time,id,x,y", rows)))


def test_a_table_larger_than_the_memory_for_sorting_gives_the_same(obusim, monkeypatch):
    far = [(time, f"far{n}", 9000 + n, time) for n in range(40_000) for time in SECONDS]
    rows = plain_rows() + far
    random.Random(1).shuffle(rows)
    expect_the_cars(play(obusim, table("time,id,x,y", rows)))
    monkeypatch.setenv("TMPDIR", str(obusim.folder / "absent"))
    assert "set TMPDIR" in obusim.refusal("run", "sumo", "--set=traffic.file=trace")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("as_xml", [False, True])
def test_each_vehicle_moves_straight_between_its_own_samples(obusim, seed, as_xml):
    draw = random.Random(seed)
    rows = [(time, "1", *place("1", time)) for time in SECONDS]
    for car in "234":
        time = -draw.uniform(0, 2)
        while time < 9:
            rows.append((round(time, 6), car, *place(car, time)))
            time += draw.uniform(0.2, 2.5)
    steps = (
        f'<timestep time="{t}"><vehicle id="{car}" x="{x}" y="{y}"/></timestep>'
        for t, car, x, y in sorted(rows)
    )
    expect_the_cars(
        play(obusim, f"<fcd-export>{''.join(steps)}</fcd-export>" if as_xml else table("time,id,x,y", rows))
    )


def test_a_slow_sampler_among_fast_ones_is_heard(obusim):
    tenths = [n / 10 for n in range(61)]
    rows = [(t, car, *place(car, t)) for car in CARS for t in (SECONDS if car == "2" else tenths)]
    expect_the_cars(play(obusim, table("time,id,x,y", rows)), tenths)


def test_a_long_gap_on_a_vehicles_own_clock_is_an_absence(obusim):
    rows = [(t, "1", 500 + t, 0) for t in range(41)]
    rows += [(t + 0.5, "2", 520 + t, 0) for t in range(40) if not 10 < t < 30]
    times = [time for _, time, _ in heard(play(obusim, table("time,id,x,y", rows)))]
    assert not [time for time in times if 10.5 < time < 30.5]
    assert len(times) == pytest.approx(190, abs=2)


@pytest.mark.parametrize("nowhere", ["-1073741824.0", "-1.07374e+09", "", "nan"])
def test_a_vehicle_with_no_valid_position_is_absent_in_that_step(obusim, nowhere):
    rows = [
        (t, car, *([nowhere] * 3 if (t, car) == (3, "2") else (x, y, 20))) for t, car, x, y in plain_rows()
    ]
    times = [time for car, time, _ in heard(play(obusim, table("time,id,x,y,speed", rows))) if car == "2"]
    assert not [time for time in times if 2 < time < 4]
    assert len(times) == pytest.approx(40, abs=2)


def ngsim_rows():
    return [
        (car, 1118846980200 + 100 * n, *(f"{metres / 0.3048:.3f}" for metres in place(car, n / 10)), 80, 2)
        for car in CARS
        for n in range(61)
    ]


@pytest.mark.parametrize("case", [str, str.lower])
def test_ngsim_is_in_feet_and_milliseconds(obusim, case):
    header = case("Vehicle_ID,Global_Time,Local_X,Local_Y,v_Vel,v_Class")
    expect_the_cars(play(obusim, table(header, ngsim_rows())), [n / 10 for n in range(61)])


def test_highd_has_25_frames_a_second_and_a_vehicle_is_the_middle_of_its_box(obusim):
    rows = []
    for car, length in zip(CARS, (4, 18, 5, 4), strict=True):
        for n in range(151):
            x, y = place(car, n / 25)
            rows.append((n + 1, car, x - length / 2, 20 - y - 1, length, 2, CARS[car][2], 0))
    header = "frame,id,x,y,width,height,xVelocity,yVelocity"
    expect_the_cars(play(obusim, table(header, rows)), [n / 25 for n in range(151)])


def typed_rows():
    types = {"1": "bus", "2": "Car", "3": "truck_long@3", "4": "bike"}
    return table("time,id,x,y,type", [(*row, types[row[1]]) for row in plain_rows()])


def test_only_the_chosen_types_and_the_named_ego_take_part(obusim):
    assert {car for car, _, _ in heard(play(obusim, typed_rows(), vehicle_types="car"))} == {"2"}
    result = play(obusim, typed_rows(), vehicle_types="car, truck*, tram")
    expect_the_cars(result)
    assert 'has "tram", but the trace has no such vehicle' in result.stderr


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (typed_rows(), ["vehicle_types=tram"], 'its types include "bus", "Car"'),
        ("time,id,x,y\n0,a,500,0\n1,a,501,0\n", ["vehicle_types=car"], "it names no types"),
        ("time,id,x,y\n0,a,500,0\n1,b,501,0\n", [], "never in two steps in a row"),
        ("time,id,x,y\n0,a,500,0\n0,b,9,0\n1,b,9,0\n", ["ego=a"], "choose another traffic.ego"),
        ("time,id,x,y\n0,a,500,0\n1,a,501,0\n0,a,7,0\n", [], 'trace:4: vehicle "a" comes twice at 0 s'),
        ("time,id,x,y\n0,a,-1073741824,-1073741824\n", [], "holds no vehicle"),
        ("time,id,x,y\n0,a,500,\n", [], 'trace:2: vehicle "a" has half a position'),
        ("time,id,x,y\n1118846980200,a,500,0\n", [], "name a column of milliseconds time_ms"),
        ("time,id,x,y,speed\n0,a,500,0,20\n100,a,502,0,20\n", [], "far too slowly"),
        ("Vehicle_ID,Global_Time,Local_X,Local_Y\n1,5.0,9,500\n1,5.1,9,506\n", [], "far too fast"),
        ("frame,id,x,y\n1,a,500,0\n", [], "their rate is unknown"),
        ("Vehicle_ID,Global_Time,Local_X,Local_Y,Location\n1,0,1,1,i-80\n1,9,1,1,us-101\n", [], "keep one"),
        (b"PAR1 and no more", [], "trace: cannot read it as Parquet"),
    ],
)
def test_a_trace_that_would_give_nothing_or_nonsense_is_refused(obusim, content, settings, message):
    assert message in refusal(obusim, content, *settings)


def test_an_ego_that_meets_nobody_is_pointed_out(obusim):
    assert (
        'no vehicle of the trace comes near "4"'
        in play(obusim, table("time,id,x,y", plain_rows()), ego=4).stderr
    )


def write_parquet(path, **options):
    times, cars, xs, ys = zip(*plain_rows(), strict=True)
    columns = {
        "time": pa.array([1_700_000_000_000 + 1000 * time for time in times], pa.timestamp("ms")),
        "id": pa.array(cars).dictionary_encode(),
        "x": pa.array(xs, pa.float32()),
        "y": ys,
        "lane": pa.nulls(len(xs), pa.string()),
        "route": [["a", "b"]] * len(xs),
    }
    parquet.write_table(pa.table(columns), path, row_group_size=5, **options)
    return path


def test_parquet_is_known_by_its_content_and_its_name_reaches_no_shell(obusim):
    expect_the_cars(play(obusim, write_parquet(obusim.folder / "-a $(touch hit); b.xml", compression="zstd")))
    assert not (obusim.folder / "hit").exists()


def test_parquet_that_breaks_off_is_no_short_trace(obusim):
    path = write_parquet(obusim.folder / "whole")
    start = parquet.read_metadata(path).row_group(4).column(2).data_page_offset
    content = bytearray(path.read_bytes())
    content[start : start + 8] = b"\xff" * 8
    assert "cannot read it as Parquet" in refusal(obusim, bytes(content))


def test_the_python_package_is_found_beside_the_program_or_its_build_folder_or_asked_for(obusim):
    program = obusim.folder / "build" / "obusim"
    obusim.write("build/CMakeCache.txt", "")
    shutil.copy(obusim.program, program)
    trace = write_parquet(obusim.folder / "trace")
    command = [program, "run", "sumo", f"--set=traffic.file={trace}", "--out", obusim.folder / "out"]

    def run():
        return subprocess.run(
            command, env={**os.environ, "PATH": "/absent"}, capture_output=True, text=True, check=False
        )

    alone = run()
    assert alone.returncode == 2
    assert "pip install" in alone.stderr
    for folder in (obusim.folder / ".venv/bin", program.parent):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "obusim-explore").symlink_to(shutil.which("obusim-explore"))
        assert run().returncode == 0
        (folder / "obusim-explore").unlink()


def test_each_trace_from_the_field_gives_its_expected_result(obusim, reference):
    cases = sorted((reference / "sumo" / "field").iterdir())
    assert cases
    for case in cases:
        summary = obusim.run("sumo", case / "case.toml", settings={"run.crypto": "none"}).summary
        for name, expected in json.loads((case / "expected.json").read_text()).items():
            value = summary
            for part in name.split("."):
                value = value[part]
            low, high = expected if isinstance(expected, list) else (expected, expected)
            assert low <= value <= high, (case.name, name)
