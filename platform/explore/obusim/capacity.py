"""The highest load that a design sustains, and what doubling each of its blocks would add."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from .figures import FULL_CHANNEL, THROUGHPUT, congested_share, rounded
from .intervals import Interval, interval_of, student
from .plan import Point
from .records import PointResult
from .requirement import is_refuted
from .trials import Effort, Trials

NEIGHBOURS = "traffic.neighbours"
EQUIPPED = "traffic.equipped_share"

_TOLERANCE = 0.01
_GAIN_TOLERANCE = 0.05
_STEPS_TO_REFUTE = (1, 1.02, 1.05, 1.1, 1.2, 1.5)
_OVERLOADS = (1.25, 2)
_MOST_PERCENT = 100_000
_WORDS = {
    NEIGHBOURS: "neighbours",
    "traffic.density_per_km": "vehicles a km",
    "traffic.rate_hz": "messages a second",
    "traffic.replay_speed": "times the recorded speed",
}
# For each block: a figure that shows whether it is in use, and the keys that can double it, the best first.
_BLOCKS = {
    "engine": ("utilisation.engine", "engine.pool", "engine.count", "engine.clock_mhz"),
    "signing_engine": ("utilisation.signing_engine", "signing_engine.clock_mhz"),
    "lattice_engine": ("engine.pool.lattice.utilisation", "lattice_engine.count"),
    "host": ("engine.software_share", "software.clock_mhz"),
    "controller": ("utilisation.controller", "controller.clock_mhz"),
    "hash": ("utilisation.hash", "hash.clock_mhz"),
    "dna": ("utilisation.dna", "dna.clock_mhz"),
    "noc_wide": ("utilisation.noc_wide", "busnoc.wide_bits", "busnoc.clock_mhz"),
    "noc_small": ("utilisation.noc_small", "busnoc.small_bits", "busnoc.small_clock_mhz"),
    "cache": ("cache.lookups", "cache.entries"),
    "queue": ("rx.offered", "queue.depth"),
    "replay_filter": ("rx.predating_replay_filter", "security.replay_entries"),
}


def load_text(key: str, value: float) -> str:
    if key == EQUIPPED:
        return f"{value:.0%} equipped"
    return f"{rounded(value)} {'neighbour' if (key, value) == (NEIGHBOURS, 1) else _WORDS[key]}"


class Gain(NamedTuple):
    """In the load that is sustained, as a share of it."""

    change: str
    low: float
    high: float | None
    """Nothing if the search ended before the design failed."""


@dataclass(frozen=True)
class Capacity:
    key: str
    """The config key that is the load."""
    most: float
    """At which the requirement is still proven."""
    limited_by: str
    load: float | None = None
    """The scenario's own."""
    refuted_at: float | None = None
    per_s: float | None = None
    """The messages offered at `most`."""
    refuted_per_s: float | None = None
    saturation: Interval | None = None
    """The messages verified a second under overload."""
    gains: Mapping[str, Gain] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        """The search ended before the design failed."""
        return not self.limited_by.startswith("with ")

    @property
    def headroom(self) -> tuple[float | None, float | None]:
        """Its low and its high end, as shares of the scenario's load."""
        low, high = (
            v / self.load - 1 if self.load and v is not None else None for v in (self.most, self.refuted_at)
        )
        return low, high

    @property
    def bottleneck(self) -> str | None:
        best = max(self.gains, key=lambda block: self.gains[block].low, default=None)
        return best if best and self.gains[best].low > 0 else None

    @staticmethod
    def stored(entry: Any) -> "Capacity":
        if isinstance(entry, list):
            return Capacity(EQUIPPED if entry[2:] == [True] else NEIGHBOURS, *entry[:2])
        saturation = entry["saturation"] and Interval(**entry["saturation"])
        gains = {block: Gain(*gain) for block, gain in entry["gains"].items()}
        return Capacity(**entry | {"saturation": saturation, "gains": gains})


class Dial(NamedTuple):
    """The key that a search turns, in whole steps."""

    key: str
    first: int
    limit: int
    at_limit: str
    hundred_steps: float = 100

    def value(self, steps: int) -> float:
        return steps if self.key == NEIGHBOURS else round(steps * self.hundred_steps / 100, 9)


def dial_for(config: Mapping[str, Any], max_neighbours: int) -> Dial | None:
    def percent_of(key: str, most: float) -> Dial | None:
        if not config[key]:
            return None
        limit = min(_MOST_PERCENT, int(100 * most / config[key]))
        return Dial(key, 100, limit, f"the search ends at the most {key}", config[key])

    match config["traffic.source"]:
        case "sumo":
            # A trace fixes its vehicles, so there the share of them that sends is the load.
            return Dial(EQUIPPED, 100, 100, "every vehicle is equipped", 1)
        case "neighbours" if config["traffic.road"] == "line":
            return percent_of(
                "traffic.density_per_km", min(10_000, 500 * max_neighbours / config["traffic.range_m"])
            )
        case "neighbours":
            return Dial(
                NEIGHBOURS, max(1, config[NEIGHBOURS]), max_neighbours, "the search ends at max_neighbours"
            )
        case "poisson":
            return percent_of("traffic.rate_hz", 1e6)
        case "pcap":
            return percent_of("traffic.replay_speed", 1e6)
    return None


@dataclass
class Bisection:
    """Assumes that a design which fails under some load fails under more."""

    limit: int
    tolerance: float = 0
    sustained: int = 0
    failed: int | None = None

    def record(self, load: int, meets: bool) -> None:
        if meets:
            self.sustained = load
        else:
            self.failed = load

    def next_trial(self) -> int | None:
        if self.failed is None:
            return None if self.sustained >= self.limit else min(max(1, 2 * self.sustained), self.limit)
        is_close = self.failed - self.sustained <= max(1, self.tolerance * self.sustained)
        return None if is_close else (self.sustained + self.failed) // 2


def _offered_per_s(result: PointResult) -> float | None:
    pairs = zip(result.numbers("rx.offered"), result.numbers("measured_s"), strict=True)
    return student([offered / seconds for offered, seconds in pairs if seconds]).mean


class Saturation:
    """Drives one design. Its methods are searches for `Trials.solve`."""

    def __init__(self, trials: Trials, point: Point, dial: Dial) -> None:
        self._trials, self._point, self._dial = trials, point, dial

    def capacity(self) -> Capacity:
        dial = self._dial
        search, limited_by = self._own_search()
        capacity = Capacity(dial.key, dial.value(search.sustained), limited_by, self._point.config[dial.key])
        if search.sustained:
            capacity = replace(capacity, per_s=_offered_per_s(self._whole(search.sustained)))
        if capacity.is_open or search.failed is None:
            return capacity
        for steps in self._beyond(search.failed, _STEPS_TO_REFUTE):
            if is_refuted(result := self._whole(steps), self._trials.conditions):
                capacity = replace(
                    capacity, refuted_at=dial.value(steps), refuted_per_s=_offered_per_s(result)
                )
                break
        for steps in self._beyond(search.failed, _OVERLOADS):
            if min((result := self._whole(steps)).numbers("findings.overloaded"), default=0):
                return replace(capacity, saturation=interval_of(result, THROUGHPUT))
        return capacity

    def gain_searches(self) -> dict[str, Callable[[], Gain]]:
        """By block. Call it once the capacity is known."""
        own, limited_by = self._own_search()
        if not own.sustained or own.failed is None or not limited_by.startswith("with "):
            return {}
        runs = self._trials.result(self._at(self._point, own.failed)).runs
        searches: dict[str, Callable[[], Gain]] = {}
        for block, (use, *keys) in _BLOCKS.items():
            config = self._point.config
            options = (key for key in keys if config.get(key) and any(run.number(use) for run in runs))
            for key in options:
                if self._trials.plan.accepts(doubled := self._point.with_value(key, 2 * config[key])):
                    searches[block] = partial(self._gain, doubled, key, own.sustained)
                    break
        return searches

    def _gain(self, doubled: Point, key: str, sustained: int) -> Gain:
        # Each load has its own luck, so the design as it is goes through the same steps.
        before = self._beyond_own(self._point, sustained)[0].sustained
        search, limited_by = self._beyond_own(doubled, sustained)
        failed = search.failed if limited_by.startswith("with ") else None
        high = max(failed / before - 1, 0.0) if failed else None
        value = doubled.config[key]
        change = f"{key} twice" if isinstance(value, list) else f"{key} = {value:g}"
        return Gain(change, max(search.sustained / before - 1, 0.0), high)

    def _beyond_own(self, point: Point, sustained: int) -> tuple[Bisection, str]:
        search = Bisection(self._dial.limit, _GAIN_TOLERANCE, sustained)
        # Most blocks gain nothing, which one small step shows.
        first = min(math.ceil(sustained * (1 + _GAIN_TOLERANCE)), search.limit)
        return search, self._turn(point, search, first)

    def _own_search(self) -> tuple[Bisection, str]:
        search = Bisection(self._dial.limit, _TOLERANCE)
        return search, self._turn(self._point, search, self._dial.first)

    def _turn(self, point: Point, search: Bisection, first: int) -> str:
        """Returns what ended the search."""
        limited_by = self._dial.at_limit
        trial: int | None = first
        while trial is not None:
            loaded, load = self._at(point, trial), load_text(self._dial.key, self._dial.value(trial))
            # Few neighbours send too few messages to prove a small loss, which is no fault of the design.
            verdict = self._trials.verdict(loaded, Effort.ALL_SEEDS, counts_messages=False)
            # Further neighbours would only lose their frames on the air, and any design sustains that.
            runs = self._trials.result(loaded).runs
            is_full = any(congested_share(run.figures or {}) >= FULL_CHANNEL for run in runs)
            if not verdict.meets:
                limited_by = f"with {load}, {verdict.reasons[0]}"
            elif is_full:
                limited_by = f"the channel is full with {load}"
            search.record(trial, verdict.meets and (not is_full or trial == first))
            if verdict.meets and is_full and trial == first:
                break
            trial = search.next_trial()
        return limited_by

    def _beyond(self, failed: int, factors: tuple[float, ...]) -> Iterator[int]:
        return (min(math.ceil(failed * factor), self._dial.limit) for factor in factors)

    def _at(self, point: Point, steps: int) -> Point:
        return point.with_value(self._dial.key, self._dial.value(steps))

    def _whole(self, steps: int) -> PointResult:
        return self._trials.whole(self._at(self._point, steps))


def capacities(
    trials: Trials, designs: Mapping[int, Saturation], with_gains: set[int]
) -> dict[int, Capacity]:
    """By the designs' numbers."""
    found = dict(zip(designs, trials.solve(design.capacity for design in designs.values()), strict=True))
    searches = {number: designs[number].gain_searches() for number in with_gains if number in designs}
    gains = iter(trials.solve(search for blocks in searches.values() for search in blocks.values()))
    for number, blocks in searches.items():
        found[number] = replace(found[number], gains={block: next(gains) for block in blocks})
    return found
