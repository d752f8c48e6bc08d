"""The result files of real runs, each held against another or against an outside reader."""

import json
import math
import resource
import subprocess
from collections import Counter, defaultdict

import pytest

WARMUP_S = 1
BUSY = {
    "run.crypto": "none",
    "run.duration_s": 6,
    "run.warmup_s": WARMUP_S,
    "traffic.neighbours": 25,
    "traffic.forged_fraction": 0.05,
    "engine.count": 2,
    "output.belady": True,
}
SHORT = ("--set", "run.duration_s=0.3", "--set", "run.crypto=none")


@pytest.fixture(scope="module")
def busy(shared_obusim):
    return shared_obusim.run(settings=BUSY)


@pytest.fixture(scope="module")
def traced(shared_obusim):
    window = {"output.trace": True, "output.trace_start_s": WARMUP_S, "output.trace_end_s": 2}
    return shared_obusim.run(settings=BUSY | window | {"run.duration_s": 2})


def measured(run):
    return [row for row in run.received if int(row["arrival_ns"]) >= WARMUP_S * 1e9]


def latencies_ms(rows):
    verified = [row for row in rows if row["outcome"] == "verified"]
    return sorted((int(row["done_ns"]) - int(row["arrival_ns"])) / 1e6 for row in verified)


def test_the_summary_follows_from_the_rows(busy):
    rows, summary = measured(busy), busy.summary
    assert +Counter(summary["rx"]["outcomes"]) == Counter(row["outcome"] for row in rows)
    samples, latency = latencies_ms(rows), summary["latency_ms"]
    assert latency["rx"]["mean"] == pytest.approx(sum(samples) / len(samples))
    for percent in (50, 95, 99):
        exact = samples[math.ceil(len(samples) * percent / 100) - 1]
        assert latency["rx"][f"p{percent}"] == pytest.approx(exact, rel=1e-3)
    assert sum(latency["rx_stages"].values()) == pytest.approx(latency["rx"]["mean"], rel=1e-12)
    assert sum(int(row["count"]) for row in busy.table("latency.csv") if row["direction"] == "rx") == len(
        samples
    )
    assert summary["cache"]["hit_rate"] <= summary["cache"]["belady_hit_rate"] <= 1


def test_the_time_series_adds_up_to_the_summary(busy):
    rows = busy.table("timeseries.csv")[WARMUP_S:]

    def mean(column):
        return sum(float(row[column]) for row in rows) / len(rows)

    assert mean("offered_per_s") * len(rows) == busy.summary["rx"]["offered"]
    assert mean("verified_per_s") == pytest.approx(busy.summary["throughput_per_s"]["verified"])
    assert mean("utilisation_engine") == pytest.approx(busy.summary["utilisation"]["engine"])
    assert mean("queue_mean") == pytest.approx(busy.summary["queue"]["mean"])


def test_an_overloaded_obu_is_called_so(busy):
    assert "OVERLOADED" in busy.stdout
    assert busy.summary["bottleneck"] == "engine"
    assert busy.summary["faults"]["forged_signature"]["engine_share"] == pytest.approx(0.05, abs=0.025)


def test_a_cache_that_is_too_small_is_blamed(obusim):
    settings = {"run.crypto": "none", "run.duration_s": 2, "run.warmup_s": 1, "traffic.neighbours": 400}
    run = obusim.run("huang", settings=settings)
    assert "CACHE TOO SMALL" in run.stdout
    assert "OVERLOADED" in run.stdout


def test_a_message_can_be_followed_from_radio_to_ipm(traced):
    events = json.loads((traced.out / "trace.json").read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    flows, track_ends = defaultdict(list), defaultdict(int)
    for event in sorted((event for event in events if event["ph"] == "X"), key=lambda event: event["ts"]):
        start = round(event["ts"] * 1000)
        assert start >= track_ends[event["tid"]], f"slices overlap: {event}"
        track_ends[event["tid"]] = start + round(event["dur"] * 1000)
        if "bind_id" in event:
            flows[event["bind_id"]].append(event)
    by_message = {flow[0]["args"]["message"]: flow for flow in flows.values()}
    verified = [row for row in measured(traced) if row["outcome"] == "verified"]
    assert verified
    for row in verified:
        flow = by_message[f"rx {row['id']}"]
        path = [names[event["tid"]].rstrip("_01") for event in flow]
        assert (path[0], path[-1]) == ("radio", "ipm")
        assert {"noc_wide", "hash", "engine", "noc_small"} <= set(path)
        assert [event.get("flow_in", False) for event in flow] == [False] + [True] * (len(flow) - 1)
        assert round(flow[-1]["ts"] * 1000) == int(row["done_ns"])


def test_the_waveform_is_as_busy_as_the_summary_says(traced):
    header, body = (traced.out / "trace.vcd").read_text().split("$enddefinitions $end")
    scope_of, scope = {}, None
    for words in map(str.split, header.splitlines()):
        if words[0] == "$scope":
            scope = words[2]
        elif words[0] == "$var" and words[4] == "busy":
            scope_of[words[3]] = scope
    now, high, busy_ps = 0, set(), Counter()
    for line in body.splitlines():
        if line.startswith("#"):
            assert int(line[1:]) > now
            busy_ps.update(dict.fromkeys(high, int(line[1:]) - now))
            now = int(line[1:])
        elif line[1:] in scope_of:
            (high.add if line[0] == "1" else high.discard)(scope_of[line[1:]])
    utilisation = traced.summary["utilisation"]
    assert (busy_ps["engine_0"] + busy_ps["engine_1"]) / 2e12 == pytest.approx(utilisation["engine"])
    for block in ("hash", "controller", "dna", "noc_wide", "noc_small"):
        assert busy_ps[block] / 1e12 == pytest.approx(utilisation[block]), block


def test_the_capture_holds_each_frame_received_and_sent_in_order(obusim):
    run = obusim.run(settings={"run.duration_s": 1, "output.pcap": True})
    command = ["tshark", "-r", run.out / "air.pcap", "-T", "fields", "-e", "frame.time_relative"]
    times = [float(line) for line in subprocess.check_output(command, text=True).split()]
    assert len(times) == run.summary["rx"]["offered"] + run.summary["tx"]["signed"]
    assert times == sorted(times)
    assert (run.out / "ca.oer").stat().st_size > 0
    assert all(len(row["sender"]) == 16 for row in run.messages if row["outcome"] == "signed")


def test_a_cost_table_prices_blocks_and_memory(obusim):
    table = obusim.write(
        "costs.toml",
        '[cost]\narea_unit = "kGE"\narea = {engine = 90, hash = 15, memory_bit = 0.001}\n'
        "power_mw = {engine = 40, static = 2}\n",
    )
    summary = obusim.run(table, *SHORT, settings={"engine.count": 2}).summary
    blocks, energy = summary["area"]["blocks"], summary["energy"]["blocks_mj"]
    assert (blocks["engine"], blocks["hash"]) == (180, 15)
    assert blocks["memory"] == pytest.approx(summary["area"]["memory_bits"] / 1000)
    assert summary["area"]["total"] == pytest.approx(sum(blocks.values()))
    assert energy["static"] == pytest.approx(2 * summary["measured_s"])
    assert energy["engine"] == pytest.approx(80 * summary["utilisation"]["engine"] * summary["measured_s"])
    assert "cost.area_unit" in obusim.refusal("run", "--set", "cost.area.hash=15")


def test_a_second_run_leaves_nothing_of_the_first_and_all_of_the_users(obusim):
    out = obusim("run", *SHORT, "--set", "output.trace=true").out
    (out / "notes.txt").write_text("mine")
    obusim("run", *SHORT, "--set", "output.messages=false")
    left = {path.name for path in out.iterdir()} - {".obusim-files"}
    assert left == {"summary.json", "host.json", "latency.csv", "timeseries.csv", "notes.txt"}


def test_a_users_file_in_the_way_stops_a_long_run_before_it_starts(obusim):
    mine = obusim.write("out/messages.csv", "mine")
    assert "messages.csv" in obusim.refusal("run", "--set", "run.duration_s=1000000")
    assert mine.read_text() == "mine"


def test_a_write_that_fails_ends_a_long_run_and_keeps_the_earlier_results(obusim):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    out = obusim("run", *SHORT).out
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    command = [
        obusim.program,
        "run",
        "--set",
        "run.duration_s=1000000",
        "--set",
        "run.crypto=none",
        "--out",
        out,
    ]
    done = subprocess.run(
        command, preexec_fn=limit_file_size, capture_output=True, text=True, timeout=60, check=False
    )
    assert done.returncode == 2
    assert "messages.csv: cannot write" in done.stderr
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


@pytest.mark.parametrize(("clock_mhz", "step_s"), [(0.2, 0.001), (1, 0.0001)])
def test_a_busy_controller_is_as_busy_in_the_time_series_as_in_the_summary(obusim, clock_mhz, step_s):
    settings = {"run.crypto": "none", "run.duration_s": 0.5, "traffic.neighbours": 300}
    settings |= {"controller.clock_mhz": clock_mhz, "output.timeseries_step_s": step_s}
    result = obusim.run("huang", settings=settings)
    shares = [float(row["utilisation_controller"]) for row in result.table("timeseries.csv")]
    assert max(shares) <= 1
    assert sum(shares) / len(shares) == pytest.approx(result.summary["utilisation"]["controller"], abs=0.005)


def test_the_summary_says_why_a_total_cost_is_unknown(obusim):
    costs = {"cost.area_unit": "slices", "cost.area.hash": 15, "cost.power_mw.static": 5}
    printed = " ".join(obusim.run("choi", *SHORT, settings=costs).stdout.split())
    assert "unknown in slices: give engine, " in printed and "or set cost.gates_per_unit" in printed
    assert obusim.run("choi", *SHORT, settings=costs | {"cost.gates_per_unit": 50}).summary["area"]["total"]


def test_an_edited_result_does_not_stay_beside_those_of_another_run(obusim):
    edited = obusim("run", *SHORT).out / "messages.csv"
    edited.write_text("mine")
    assert "messages.csv" in obusim.refusal("run", *SHORT, "--set", "output.messages=false")
    assert edited.read_text() == "mine"


@pytest.mark.parametrize(
    ("key", "less", "more"),
    [
        ("cache.entries", 81, 82),
        ("queue.depth", 32, 33),
        ("queue.slot_bytes", 1000, 1001),
        ("busnoc.wide_bits", 32, 64),
        ("dna.width_bits", 32, 64),
        ("engine.count", 1, 2),
        ("key_container.anchors", 32, 33),
        ("hash.rounds_per_cycle", 1, 2),
        ("signing_engine.type", "none", "vliegen"),
    ],
)
def test_more_of_anything_costs_area(obusim, key, less, more):
    small, large = (obusim.run(*SHORT, settings={key: value}).summary["area"] for value in (less, more))
    assert all(small[end] < large[end] for end in ("low", "total", "high"))


def test_no_size_follows_the_traffic(obusim):
    busy = {"traffic.neighbours": 100, "traffic.payload_bytes": 1500}
    assert obusim.run(*SHORT).summary["area"] == obusim.run(*SHORT, settings=busy).summary["area"]
