"""Runs programs on this machine and times them."""

import json
import re
import resource
import subprocess
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Settings = Mapping[str, str | int | float]
END_NS = 10**13


class Timing(NamedTuple):
    """Of a whole process, its start-up included."""

    cpu_s: float
    wall_s: float
    output: str


class Run(NamedTuple):
    cpu_s: float
    wall_s: float
    offered: int
    simulated_s: float
    peak_mb: float


class Served(NamedTuple):
    cpu_s: float
    verified: int
    peak_mb: float


class OpensslSpeed(NamedTuple):
    """P-256 operations a second, on one core."""

    sign: float
    verify: float

    @property
    def floor(self) -> float:
        return 1 / (1 / self.sign + 1 / self.verify)


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*command: str | Path) -> Timing:
    cpu_s, wall_s = _children_cpu_s(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return Timing(_children_cpu_s() - cpu_s, time.perf_counter() - wall_s, done.stdout)


def openssl_speed() -> OpensslSpeed:
    lines = timed("openssl", "speed", "-mr", "-seconds", "1", "ecdsap256").output.splitlines()
    *_, sign, verify = next(line for line in lines if line.startswith("+F4:")).split(":")
    return OpensslSpeed(float(sign), float(verify))


@dataclass(frozen=True)
class Host:
    build: Path
    scratch: Path

    def run(self, settings: Settings, *arguments: str) -> Run:
        out = self.scratch / "out"
        assignments = [f"--set={key}={value}" for key, value in settings.items()]
        timing = timed(self.build / "obusim", "run", *arguments, *assignments, "--out", out)
        summary = json.loads((out / "summary.json").read_text())
        peak_mb = json.loads((out / "host.json").read_text())["peak_rss_mb"]
        return Run(timing.cpu_s, timing.wall_s, summary["rx"]["offered"], summary["simulated_s"], peak_mb)

    def serve(self, requests: list[str], *arguments: str) -> Served:
        """The requests must end with one advance to `END_NS`."""
        cpu_s, pipe = _children_cpu_s(), subprocess.PIPE
        command = [str(self.build / "obusim"), "serve", *arguments]
        with (
            subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as server,
            ThreadPoolExecutor() as pool,
        ):
            assert server.stdin and server.stdout
            pool.submit(print, *requests, sep="\n", file=server.stdin, flush=True)
            verified = 0
            for line in server.stdout:
                verified += '"verified"' in line
                if line.startswith(f'{{"time_ns": {END_NS}}}'):
                    break
            # While it lives: a child's own peak in getrusage() counts this process's memory too.
            peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        if server.returncode != 0:
            raise subprocess.CalledProcessError(server.returncode, command)
        return Served(_children_cpu_s() - cpu_s, verified, int(peak_kb[0]) / 1024)

    def engine(self, preset: str, jobs: list[str]) -> Timing:
        path = self.scratch / "jobs.csv"
        path.write_text("\n".join(["op,curve,digest,d,k,qx,qy,r,s", *jobs]))
        return timed(self.build / "obusim", "engine", preset, "--jobs", path)
