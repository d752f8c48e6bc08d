"""The highest load that a design sustains."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Dial(NamedTuple):
    """The key that a search turns, in whole steps."""

    key: str
    first: int
    limit: int
    at_limit: str
    is_share: bool = False

    def value(self, steps: int) -> float:
        return steps / 100 if self.is_share else steps

    def text(self, steps: int) -> str:
        return f"{steps}% equipped" if self.is_share else str(steps)


def dial_for(config: Mapping[str, Any], max_neighbours: int) -> Dial | None:
    """A trace fixes its vehicles, so there the share of them that sends is the load."""
    if config["traffic.source"] == "sumo":
        return Dial("traffic.equipped_share", 100, 100, "every vehicle is equipped", is_share=True)
    if config["traffic.source"] == "neighbours" and config["traffic.road"] != "line":
        first = max(1, config["traffic.neighbours"])
        return Dial("traffic.neighbours", first, max_neighbours, "the search ends at max_neighbours")
    return None


@dataclass
class Bisection:
    """Assumes that a design which fails under some load fails under more."""

    limit: int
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
        return (self.sustained + self.failed) // 2 if self.failed - self.sustained > 1 else None
