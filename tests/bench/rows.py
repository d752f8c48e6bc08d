"""What the benchmark measures. Each row gives a figure and its baseline; the target bounds their ratio."""

import csv
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from host import END_NS, Host, OpensslSpeed, Run, Served, Settings, Timing, timed
from workloads import build_coremark, captured_frames, mixed_program, write_sumo_trace

_POLLING_FIRMWARE = Path(__file__).parents[2] / "sw/examples/polling/polling.psm"
_HEAVY_LOAD: Settings = {
    "traffic.neighbours": 400,
    "cache.entries": 512,
    "output.messages": "false",
    "run.threads": 1,
}
# A dropped message costs little, so a run that loses many would flatter the simulator.
_KEEPS_UP = "--require=rx.loss<0.02"


class Sample(NamedTuple):
    measured: float
    baseline: float
    times_real_time: float | None = None


Baseline = Callable[[], OpensslSpeed]


@dataclass(frozen=True)
class Row:
    name: str
    what: str
    unit: str
    baseline_name: str
    measure: Callable[[Host, Baseline], Sample]
    at_least: float | None = None
    at_most: float | None = None
    measured_below: float | None = None
    max_rounds: int | None = None


def _heavy(host: Host, crypto: str, duration_s: float, more: Settings | None = None) -> Run:
    settings = {**_HEAVY_LOAD, "run.crypto": crypto, "run.duration_s": duration_s, **(more or {})}
    return host.run(settings, "huang", _KEEPS_UP)


def _against_floor(run: Run, host_s: float, openssl: Baseline) -> Sample:
    return Sample(run.offered / host_s, openssl().floor, run.simulated_s / host_s)


def _one_thread(crypto: str, timing: str, duration_s: float, host: Host, openssl: Baseline) -> Sample:
    run = _heavy(host, crypto, duration_s, {"run.timing": timing})
    return _against_floor(run, run.cpu_s, openssl)


def _two_threads(host: Host, openssl: Baseline) -> Sample:
    run = _heavy(host, "openssl", 10, {"run.threads": 2})
    return _against_floor(run, run.wall_s, openssl)


def _default_scenario(host: Host, openssl: Baseline) -> Sample:
    run = host.run({"run.threads": 1}, _KEEPS_UP)
    return _against_floor(run, run.cpu_s, openssl)


def _job_results(timing: Timing) -> list[dict[str, str]]:
    results = list(csv.DictReader(timing.output.splitlines()))
    if not all(result["ok"] == "1" for result in results):
        raise RuntimeError("an engine failed a job that should succeed")
    return results


@cache
def _verify_jobs(host: Host, preset: str, curve: str, bits: int) -> list[str]:
    draw = random.Random(1)
    secrets = [[f"{draw.getrandbits(bits):064x}" for _ in range(3)] for _ in range(20)]
    keys = _job_results(host.engine(preset, [f"mul,{curve},,,{d},,,," for _, d, _ in secrets]))
    signatures = _job_results(host.engine(preset, [f"sign,{curve},{e},{d},{k},,,," for e, d, k in secrets]))
    return [
        f"verify,{curve},{e},,,{key['x']},{key['y']},{signature['r']},{signature['s']}"
        for (e, _, _), key, signature in zip(secrets, keys, signatures, strict=True)
    ]


def _datapath(preset: str, limit: float, curve: str = "p256", scalar_bits: int = 255) -> Row:
    def measure(host: Host, openssl: Baseline) -> Sample:
        jobs = _verify_jobs(host, preset, curve, scalar_bits) * 10
        start_up, whole = host.engine(preset, jobs[:1]), host.engine(preset, jobs)
        each_s = (whole.cpu_s - start_up.cpu_s) / (len(_job_results(whole)) - 1)
        return Sample(each_s * 1e6, 1e6 / openssl().verify)

    what = f"One verification on the `{preset}` datapath"
    return Row(f"datapath-{preset}", what, "µs", "OpenSSL", measure, at_most=limit)


def _bare_processor(host: Host, openssl: Baseline) -> Sample:
    instructions = 100_000_000
    program = host.scratch / "mixed.psm"
    program.write_text(mixed_program())
    timing = timed(host.build / "tests/bench/bare_processor", program, str(instructions))
    return Sample(instructions / timing.cpu_s, openssl().verify)


def _rv32_core(host: Host, openssl: Baseline) -> Sample:
    program = host.scratch / "coremark.elf"
    if not program.exists():
        build_coremark(program, iterations=500)
    timing = timed(host.build / "obusim", "iss", program)
    return Sample(int(timing.output.split()[0]) / timing.cpu_s, openssl().verify)


def _scaling(host: Host, _: Baseline) -> Sample:
    clocks = ("controller.clock_mhz", "busnoc.clock_mhz", "busnoc.small_clock_mhz", "dna.clock_mhz")
    tenfold = {
        "traffic.neighbours": 4000,
        "cache.entries": 5120,
        "engine.count": 10,
        "hash.clock_mhz": 500,
        **dict.fromkeys(clocks, 500),
    }
    many, few = _heavy(host, "none", 4, tenfold), _heavy(host, "none", 40)
    return Sample(many.cpu_s / many.offered * 1e6, few.cpu_s / few.offered * 1e6)


def _memory(host: Host, _: Baseline) -> Sample:
    long, short = (_heavy(host, "none", seconds, {"output.messages": "true"}) for seconds in (50, 5))
    return Sample(long.peak_mb, short.peak_mb)


def _trace_memory(host: Host, _: Baseline) -> Sample:
    def peak_mb(duration_s: int) -> float:
        trace = host.scratch / "trace.xml"
        write_sumo_trace(trace, duration_s)
        settings = {"traffic.file": str(trace), "traffic.ego": "ego", "run.crypto": "none"}
        return host.run(settings, "sumo", "huang", _KEEPS_UP).peak_mb

    return Sample(peak_mb(300), peak_mb(30))


def _served(host: Host, obus: int, duration_s: int) -> Served:
    """Each OBU hears the default scenario's senders, and all advance after each frame."""
    only_received: Settings = {"traffic.own_beacon_hz": 0, "traffic.pseudonym_change_s": 0}
    host.run({**only_received, "run.duration_s": duration_s, "output.pcap": "true", "run.threads": 1})
    frames = captured_frames(host.scratch / "out/air.pcap")
    epoch_s = frames[0][0] // 10**9
    requests = [json.dumps({"epoch_s": epoch_s})]
    for number, (stamp_ns, frame) in enumerate(frames):
        time_ns = stamp_ns - epoch_s * 10**9
        arrival = {"id": number, "time_ns": time_ns, "frame": frame.hex()}
        requests += [json.dumps({"obu": f"car{obu}", **arrival}) for obu in range(obus)]
        requests.append(json.dumps({"advance_ns": time_ns}))
    requests.append(json.dumps({"advance_ns": END_NS}))
    anchors = f"--set=security.trust_anchors={host.scratch / 'out/ca.oer'}"
    served = host.serve(requests, anchors, "--set=traffic.own_beacon_hz=0")
    if served.verified < 0.98 * obus * len(frames):
        raise RuntimeError("the served OBUs did not verify their messages")
    return served


def _serving(host: Host, _: Baseline) -> Sample:
    many, one = _served(host, 200, 3), _served(host, 1, 600)
    return Sample(many.cpu_s / many.verified * 1e6, one.cpu_s / one.verified * 1e6)


def _serving_memory(host: Host, _: Baseline) -> Sample:
    many, one = _served(host, 200, 3), _served(host, 1, 3)
    return Sample((many.peak_mb - one.peak_mb) / 199, one.peak_mb)


def _start_up(host: Host, _: Baseline) -> Sample:
    run = host.run({"run.duration_s": 0.001})
    return Sample(run.wall_s * 1e3, timed(host.build / "obusim", "--version").wall_s * 1e3)


def _polling(host: Host, _: Baseline) -> Sample:
    settings: Settings = {"run.crypto": "none", "run.duration_s": 300}
    polling = host.run({**settings, "controller.firmware": str(_POLLING_FIRMWARE)}, _KEEPS_UP)
    shipped = host.run(settings, _KEEPS_UP)
    return Sample(polling.offered / polling.cpu_s, shipped.offered / shipped.cpu_s)


def _sweep(_host: Host, _: Baseline) -> Sample:
    # Only this row needs the Python package.
    from sweep_overhead import sweep_overhead

    return Sample(*sweep_overhead())


def _rate(name: str, what: str, measure: Callable[[Host, Baseline], Sample], at_least: float) -> Row:
    return Row(name, what, "messages/s", "the floor", measure, at_least=at_least)


ROWS = (
    _rate("openssl", "Heavy load, `openssl`, one thread", partial(_one_thread, "openssl", "lt", 10), 0.9),
    _rate("two-threads", "Heavy load, `openssl`, two threads", _two_threads, 1.6),
    _rate("none-lt", "Heavy load, `none`, loosely timed", partial(_one_thread, "none", "lt", 30), 10),
    _rate("none-at", "Heavy load, `none`, approximately timed", partial(_one_thread, "none", "at", 20), 4),
    _rate("default", "Default scenario, one thread", _default_scenario, 0.5),
    _datapath("glas", 25),
    _datapath("huang", 15),
    _datapath("vliegen", 30),
    _datapath("wolkerstorfer", 40, "c2tnb191v1", 190),
    _datapath("choi", 60),
    Row(
        "processor",
        "Bare processor, instructions",
        "/s",
        "OpenSSL verifications",
        _bare_processor,
        at_least=20_000,
    ),
    Row("rv32", "Bare RV32 core, instructions", "/s", "OpenSSL verifications", _rv32_core, at_least=10_000),
    Row("polling", "Polling firmware", "messages/s", "shipped firmware", _polling, at_least=0.2),
    Row("scaling", "A message among 4,000 neighbours", "µs", "among 400", _scaling, at_most=1.2),
    Row(
        "memory",
        "Peak memory, 50 s of heavy load",
        "MB",
        "5 s",
        _memory,
        at_most=1.2,
        measured_below=100,
        max_rounds=3,
    ),
    Row(
        "trace-memory",
        "Peak memory, 300 s of SUMO trace",
        "MB",
        "30 s",
        _trace_memory,
        at_most=1.2,
        max_rounds=3,
    ),
    Row("serve", "A message among 200 served OBUs", "µs", "one OBU", _serving, at_most=1.5),
    Row(
        "serve-memory",
        "Memory for each of 200 served OBUs",
        "MB",
        "a process with one",
        _serving_memory,
        measured_below=2,
        max_rounds=1,
    ),
    Row("start-up", "A run of one simulated millisecond", "ms", "`--version`", _start_up, measured_below=50),
    Row(
        "sweep", "Sweep of 200 one-second runs on two cores", "s", "ideal", _sweep, at_most=1.15, max_rounds=1
    ),
)
