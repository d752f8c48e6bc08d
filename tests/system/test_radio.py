"""The two radios in whole runs, and beside the published curves."""

import csv
import json
from collections import defaultdict
from statistics import mean

import pytest

RADIOS = ["80211p", "cv2x"]
QUICK = {"run.crypto": "none", "run.duration_s": 3}


@pytest.mark.parametrize("radio", RADIOS)
def test_channel_csv_accounts_for_every_frame_and_reaches_past_the_neighbours(obusim, radio):
    result = obusim.run("motorway", "huang", settings={**QUICK, "channel.model": radio, "run.warmup_s": 1})
    bands = [{name: int(cell) for name, cell in row.items()} for row in result.table("channel.csv")]
    assert list(bands[0]) == ["from_m", "to_m", "sent", "delivered"]
    assert [(band["from_m"], band["to_m"]) for band in bands] == [
        (25 * i, 25 * i + 25) for i in range(len(bands))
    ]
    channel = result.summary["channel"]
    lost = channel["lost_to_distance"] + channel["lost_to_collision"] + channel["lost_to_congestion"]
    assert sum(band["delivered"] for band in bands) == result.summary["rx"]["offered"]
    assert sum(band["sent"] - band["delivered"] for band in bands) == lost
    assert sum(band["sent"] for band in bands[:12]) == pytest.approx(40 * 10 * 2, rel=0.02)
    assert sum(band["delivered"] for band in bands[12:]) > 0.2 * result.summary["rx"]["offered"]
    assert result.summary["source"]["neighbours"]["mean"] == 40


def test_the_ideal_channel_writes_no_channel_csv(obusim):
    assert not (obusim.run(settings=QUICK).out / "channel.csv").exists()


def test_a_trace_sends_from_beyond_the_range_and_a_vehicle_heard_there_enters_it_known(obusim):
    steps = "".join(
        f'<timestep time="{t}"><vehicle id="ego" x="0" y="0"/>'
        f'<vehicle id="far" x="{200 - 20 * t}" y="9"/></timestep>'
        for t in range(9)
    )
    obusim.write("trace.xml", f"<fcd-export>{steps}</fcd-export>")
    settings = {
        "traffic.file": "trace.xml",
        "traffic.ego": "ego",
        "traffic.range_m": 100,
        "traffic.beacon_hz": 2,
        "channel.model": "80211p",
    }
    summary = obusim.run("sumo", settings=settings).summary
    assert summary["rx"]["offered"] == pytest.approx(16, abs=1)
    assert summary["source"]["neighbours"]["mean"] == pytest.approx(3 / 9)
    assert summary["awareness"]["heard_share"] == 1


def test_the_fading_range_of_an_old_config_still_sets_how_far_the_radio_hears(obusim, checkout):
    def half_lost_m(*arguments):
        result = obusim.run(*arguments, settings={"run.duration_s": 10, "run.crypto": "none"})
        assert "no effect" not in result.stderr
        bands = [row for row in result.table("channel.csv") if int(row["sent"]) > 0]
        return next(int(row["from_m"]) for row in bands if 2 * int(row["delivered"]) < int(row["sent"]))

    old = checkout / "tests/releases/0.1/config.toml"
    assert 350 <= half_lost_m(old) <= 425
    assert 175 <= half_lost_m(old, "--set=channel.fading_range_m=200") <= 200


@pytest.mark.parametrize("radio", RADIOS)
def test_validate_has_rows_for_the_radio(obusim, radio):
    rows = json.loads(obusim("validate", "--only", radio, "--json").stdout)
    assert len(rows) >= 6
    assert {(row["engine"], row["role"]) for row in rows} == {(radio, "input")}


def published_curves(path):
    curves = defaultdict(dict)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            distance_m, pdr = int(row.pop("distance_m")), float(row.pop("pdr"))
            curves[tuple(row.items())][distance_m] = pdr
    return [(dict(setup), pdr) for setup, pdr in curves.items()]


@pytest.mark.parametrize(
    ("radio", "name", "own_key", "height_m", "bound"),
    [("80211p", "802.11p.csv", "data_rate_mbps", 1, 0.03), ("cv2x", "c-v2x.csv", "subchannels", 1.5, 0.04)],
)
def test_delivery_follows_every_published_curve(obusim, reference, radio, name, own_key, height_m, bound):
    curves = published_curves(reference / "v2x/radio" / name)
    assert len(curves) >= 8
    misses = []
    for setup, pdr in curves:
        settings = {
            "run.crypto": "none",
            "run.duration_s": 20,
            "output.messages": False,
            "traffic.road": "line",
            "traffic.density_per_km": setup["density_per_km"],
            "traffic.beacon_hz": setup["rate_hz"],
            "traffic.own_beacon_hz": setup["rate_hz"],
            "traffic.event_hz": 0,
            "channel.model": radio,
            "channel.power_dbm": setup["power_dbm"],
            "channel.antenna_height_m": height_m,
            "channel.frame_bytes": setup["bytes"],
            f"channel.{own_key}": setup[own_key],
        }
        result = obusim.run(settings=settings)
        error = mean(
            abs(
                int(row["delivered"]) / int(row["sent"])
                - (pdr[int(row["from_m"])] + pdr[int(row["to_m"])]) / 2
            )
            for row in result.table("channel.csv")[:20]
        )
        busy = float(setup["busy_ratio"])
        busy_error = result.summary["channel"]["busy_ratio"] / busy - 1
        line = f"{' '.join(setup.values())}: mean error {error:.3f}, busy ratio {busy_error:+.1%}"
        print(line)
        if error > (2 * bound if busy > 0.55 else bound) or abs(busy_error) > 0.15:
            misses.append(line)
    assert not misses
