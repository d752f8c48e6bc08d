"""Sizes 2,000 designs by search and as a full grid, and counts the messages that each simulates."""

import json
from pathlib import Path

import obusim

_SPEC: dict[str, object] = {
    "configs": ["choi"],
    "seeds": 2,
    "require": ["latency_ms.rx.p99<40"],
    "minimise": ["area"],
    "capacity": "none",
    "set": {
        "run.crypto": "none",
        "run.duration_s": 1.5,
        "run.warmup_s": 0.6,
        "traffic.neighbours": 60,
        "traffic.certificate_interval_ms": 500,
        "output.messages": False,
    },
    "grid": {
        "engine.count": {"from": 1, "to": 10},
        "cache.entries": {"from": 8, "to": 160, "step": 8},
        "queue.depth": {"from": 1, "to": 10},
    },
}


def _sized(search: str, out: Path) -> tuple[object, int]:
    best = obusim.size(_SPEC | {"search": search}, out, progress=False).ranking.best
    if best is None:
        raise RuntimeError("no design meets the requirement")
    summaries = (json.loads(path.read_text()) for path in out.glob("runs/*/summary.json"))
    # The figures leave out the warm-up, in which as many messages come each second.
    rates = ((run["rx"]["offered"] / run["measured_s"], run["simulated_s"]) for run in summaries)
    return best.point.labels, round(sum(rate * seconds for rate, seconds in rates))


def messages_of_search_and_grid(scratch: Path) -> tuple[int, int]:
    (found, by_search), (truth, by_grid) = (_sized(how, scratch / how) for how in ("bisect", "grid"))
    if found != truth:
        raise RuntimeError(f"the search found {found}, and the grid {truth}")
    return by_search, by_grid
