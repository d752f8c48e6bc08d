"""The figures of summary.json under their dotted names, with their units."""

import functools
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .files import Cell
from .simulator import answer

Figures = dict[str, Cell]

LOSS = "rx.loss"
DESIGN_LOSS = "rx.design_loss"
OWN_LOSS = "tx.loss"
LATENCY = "latency_ms.rx.p99"
AREA = "area.total"
AREA_LOW = "area.low"
AREA_HIGH = "area.high"
AREA_UNIT = "area.unit"
MEMORY = "area.memory_bits"
ENERGY = "energy.per_verified_uj"
THROUGHPUT = "throughput_per_s.verified"
SECURITY = "security_bits"
STOPPED_BY = "stopped_by"
HEADLINE = (LOSS, LATENCY, THROUGHPUT, "utilisation.engine", "cache.hit_rate")

FULL_CHANNEL = 0.5
"""The `congested_share` from which the channel, and not the traffic, sets the OBU's load."""

_MAX_NAME = 256
_TITLES = {
    LOSS: "Honest messages lost",
    DESIGN_LOSS: "Lost by the design",
    OWN_LOSS: "Own messages lost",
    AREA: "Area",
    MEMORY: "Memory",
    ENERGY: "Energy for a verified message",
    "latency_ms.rx.mean": "Mean receive latency",
    "latency_ms.rx.p50": "Median receive latency",
    "latency_ms.rx.p95": "p95 receive latency",
    LATENCY: "p99 receive latency",
    "latency_ms.tx.p99": "p99 send latency",
    THROUGHPUT: "Verified messages",
    "utilisation.engine": "Engine utilisation",
    "utilisation.controller": "Controller utilisation",
    "cache.hit_rate": "Cache hit rate",
    "cache.belady_hit_rate": "Belady's bound on the hit rate",
    "channel.busy_ratio": "Channel busy",
    "rx.mean_bytes": "Mean message",
    "awareness.heard_share": "Time with a fresh beacon",
    "awareness.within_deadline": "Verified within the deadline",
    "awareness.age_ms.mean": "Mean beacon age",
    "traffic.neighbours": "Neighbours",
    "traffic.rate_hz": "Offered load",
    "engine.count": "Engines",
    "cache.entries": "Cache size",
    "queue.depth": "Queue depth",
}
_BAND = re.compile(r"(?<=^awareness\.by_distance\.)\d+")


class Unit(NamedTuple):
    symbol: str
    scale: float
    """From the summary's number to this unit: a share is shown in per cent."""
    most: float | None
    """The most that the summary's number can be."""


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in table.items():
        if len(prefix) + len(name) > _MAX_NAME:
            raise ValueError(f"a dotted name is longer than the limit of {_MAX_NAME} characters")
        if isinstance(value, dict):
            flat |= flattened(value, f"{prefix}{name}.")
        else:
            flat[sys.intern(prefix + name)] = value
    return flat


def figures_of(summary: Mapping[str, Any]) -> Figures:
    figures: Figures = {}
    for name, value in flattened({k: v for k, v in summary.items() if k not in ("schema", "config")}).items():
        if name == "awareness.by_distance":
            figures |= flattened({str(index): band for index, band in enumerate(value)}, f"{name}.")
        elif not isinstance(value, list):
            figures[name] = value
    return figures


def number_in(figures: Mapping[str, Cell], name: str) -> float | None:
    value = figures.get(name)
    return None if value is None or isinstance(value, str) else float(value)


def figures_named(typed: Sequence[str]) -> list[str]:
    """The full names, each once."""
    return list(dict.fromkeys(answer("figures", names=typed))) if typed else []


def congested_share(figures: Mapping[str, Cell]) -> float:
    """Of the frames that an empty channel would have delivered, those that others crowded out."""

    def count(*names: str) -> float:
        return sum(number_in(figures, name) or 0 for name in names)

    congested = count("channel.lost_to_congestion", "channel.lost_to_collision")
    frames = count("rx.offered", "reassembly.fragments") - count("reassembly.joined", "reassembly.dropped")
    return congested / (congested + frames) if congested else 0


def is_share(name: str) -> bool:
    return unit_of(name).symbol == "%"


def title_of(name: str) -> str:
    if band := _BAND.search(name):
        where = "nearest distance band" if band.group() == "0" else f"distance band {band.group()}"
        return f"{title_of('awareness' + name[band.end() :])}, {where}"
    return _TITLES.get(name, name)


@functools.cache
def unit_of(name: str) -> Unit:
    """Of a figure or a config key."""
    return Unit(**answer("units", names=[name])[0])


def scale_of(name: str) -> float:
    return unit_of(name).scale


def rounded(value: float) -> str:
    """Three significant digits, or all of the whole part."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def quantity(name: str, value: float | None) -> str:
    if value is None:
        return "none"
    unit = unit_of(name).symbol
    suffix = "%" if unit == "%" else f" {unit}" if unit and unit != "count" and name != AREA else ""
    return rounded(value * scale_of(name)) + suffix.replace(" 1/s", "/s")
