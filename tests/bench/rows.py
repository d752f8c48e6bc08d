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
_RTL_CORE = Path(__file__).parents[2] / "examples/rtl_engine/core.toml"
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


def _jam(radio: str, cache_entries: int, host: Host, duration_s: float) -> Run:
    settings: Settings = {
        "channel.model": radio,
        "cache.entries": cache_entries,
        "output.messages": "false",
        "run.crypto": "none",
        "run.duration_s": duration_s,
    }
    return host.run(settings, "jam", "etsi", "huang", "--require=rx.design_loss<0.02")


def _jam_rate(radio: str, host: Host, openssl: Baseline) -> Sample:
    run = _jam(radio, 4096, host, 60)
    return _against_floor(run, run.cpu_s, openssl)


@cache
def _recording(host: Host, duration_s: float) -> Settings:
    """Of 100 senders, whose private keys the replay does not know."""
    more: Settings = {"traffic.neighbours": 100, "traffic.own_beacon_hz": 0, "output.pcap": "true"}
    _heavy(host, "openssl", duration_s, more)
    folder = (host.scratch / "out").rename(host.scratch / f"recording-{duration_s}")
    return {"traffic.file": str(folder / "air.pcap"), "security.trust_anchors": str(folder / "ca.oer")}


def _replay(host: Host, duration_s: float, threads: int = 1) -> Run:
    settings: Settings = {"cache.entries": 512, "output.messages": "false", "run.threads": threads}
    return host.run({**_recording(host, duration_s), **settings}, "capture", "huang", _KEEPS_UP)


def _capture_rate(threads: int, host: Host, openssl: Baseline) -> Sample:
    run = _replay(host, 60, threads)
    host_s = run.cpu_s if threads == 1 else run.wall_s
    return Sample(run.offered / host_s, openssl().verify, run.simulated_s / host_s)


def _neighbours(host: Host, duration_s: float) -> Run:
    return _heavy(host, "none", duration_s, {"output.messages": "true"})


def _poisson(host: Host, duration_s: float) -> Run:
    return _heavy(host, "none", duration_s, {"traffic.source": "poisson", "traffic.rate_hz": 4000})


def _trace(host: Host, duration_s: float) -> Run:
    trace = host.scratch / "trace.xml"
    write_sumo_trace(trace, int(duration_s))
    settings = {"traffic.file": str(trace), "traffic.ego": "ego", "run.crypto": "none"}
    return host.run(settings, "sumo", "huang", _KEEPS_UP)


def _memory(name: str, what: str, run: Callable[[Host, float], Run], short_s: float) -> Row:
    def measure(host: Host, _: Baseline) -> Sample:
        return Sample(run(host, 10 * short_s).peak_mb, run(host, short_s).peak_mb)

    what = f"Peak memory, {10 * short_s:g} s of {what}"
    return Row(name, what, "MB", f"{short_s:g} s", measure, at_most=1.05, measured_below=100, max_rounds=1)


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
    # Only these rows need the Python package.
    from sweep_overhead import sweep_overhead

    return Sample(*sweep_overhead())


def _search(host: Host, _: Baseline) -> Sample:
    from search_cost import messages_of_search_and_grid

    return Sample(*messages_of_search_and_grid(host.scratch))


def _rtl_sample(host: Host, _: Baseline) -> Sample:
    load: Settings = {"run.crypto": "none", "run.duration_s": 600, "output.messages": "false"}
    core: Settings = {"engine.type": "rtl", "engine.rtl.core": str(_RTL_CORE)}
    host.run({**core, "run.duration_s": 0.01})
    sampled, custom = host.run({**load, **core}), host.run({**load, "engine.type": "custom"})
    return Sample(sampled.cpu_s / sampled.offered * 1e6, custom.cpu_s / custom.offered * 1e6)


def _rate(name: str, what: str, measure: Callable[[Host, Baseline], Sample], at_least: float) -> Row:
    return Row(name, what, "messages/s", "the floor", measure, at_least=at_least)


def _capture(name: str, how: str, threads: int, at_least: float) -> Row:
    what, measure = f"A long capture, {how}", partial(_capture_rate, threads)
    return Row(name, what, "messages/s", "OpenSSL verifications", measure, at_least=at_least)


ROWS = (
    _rate("openssl", "Heavy load, `openssl`, one thread", partial(_one_thread, "openssl", "lt", 10), 2.5),
    _rate("two-threads", "Heavy load, `openssl`, two threads", _two_threads, 4.5),
    _rate("none-lt", "Heavy load, `none`, loosely timed", partial(_one_thread, "none", "lt", 30), 15),
    _rate("none-at", "Heavy load, `none`, approximately timed", partial(_one_thread, "none", "at", 20), 10),
    _rate("jam-80211p", "`jam etsi` on 802.11p, `none`", partial(_jam_rate, "80211p"), 5),
    _rate("jam-cv2x", "`jam etsi` on C-V2X, `none`", partial(_jam_rate, "cv2x"), 5),
    _capture("capture", "one thread", 1, 1.3),
    _capture("capture-two-threads", "two threads", 2, 2.3),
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
    Row("rtl", "A message on an RTL core's warm sample", "µs", "`custom`", _rtl_sample, at_most=1.1),
    _memory("memory", "heavy load", _neighbours, 5),
    _memory("poisson-memory", "Poisson arrivals", _poisson, 5),
    _memory("trace-memory", "a SUMO trace", _trace, 30),
    # The short runs too must fill what is of fixed size: the 16,384 frames read ahead, and the cache.
    _memory("capture-memory", "a capture", _replay, 20),
    _memory("80211p-memory", "`jam etsi` on 802.11p", partial(_jam, "80211p", 512), 20),
    _memory("cv2x-memory", "`jam etsi` on C-V2X", partial(_jam, "cv2x", 512), 20),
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
    Row("search", "Sizing 2,000 designs", "messages", "the full grid", _search, at_most=0.1, max_rounds=1),
)
