"""The Pareto front and the smallest design, each among designs that can be compared."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .figures import AREA, AREA_UNIT, ENERGY, LATENCY, MEMORY
from .files import Cell
from .intervals import interval_of
from .records import PointResult
from .requirement import Condition, Verdict, judge

DEFAULT_OBJECTIVES = (AREA, LATENCY, ENERGY)

Cost = tuple[tuple[float, ...], ...]


@dataclass
class Design:
    number: int
    point: PointResult
    verdict: Verdict
    on_front: bool = False
    is_smallest: bool = False

    @property
    def area_unit(self) -> str:
        """Empty if the area is unknown."""
        return "" if self.point.constant(AREA) is None else str(self.point.constant(AREA_UNIT))


def _cost(design: Design, objectives: Sequence[str]) -> Cost:
    def mean(name: str) -> float:
        value = interval_of(design.point, name).mean
        return math.inf if value is None else value

    # Published areas leave out the memories, so of two with equal logic the one with fewer bits is smaller.
    return tuple((mean(AREA), mean(MEMORY)) if name == AREA else (mean(name),) for name in objectives)


def pareto_front(costs: Sequence[Cost]) -> list[int]:
    """The indices of the costs that no other beats, in rising order of cost."""
    front: list[int] = []
    for index in sorted(range(len(costs)), key=costs.__getitem__):
        cost = costs[index]
        if not any(
            costs[i] != cost and all(a <= b for a, b in zip(costs[i], cost, strict=True)) for i in front
        ):
            front.append(index)
    return front


class Ranking:
    def __init__(
        self,
        points: Sequence[PointResult],
        case_axes: Sequence[str],
        conditions: Sequence[Condition],
        objectives: Sequence[str],
    ) -> None:
        self._case_axes = case_axes
        self._objectives = objectives
        judged = zip(points, judge(points, conditions), strict=True)
        self.designs = [Design(number, *pair) for number, pair in enumerate(judged, 1)]
        groups: dict[tuple[Cell, ...], list[Design]] = defaultdict(list)
        for design in self.designs:
            if design.verdict.meets:
                groups[(*design.point.labels_on(case_axes), self._unit(design))].append(design)
        for group in groups.values():
            front = self._front(group)
            front[0].is_smallest = True
            for design in front:
                design.on_front = True
        self.best = self._best()

    def _unit(self, design: Design) -> str:
        return design.area_unit.casefold() if AREA in self._objectives else ""

    def _front(self, group: Sequence[Design]) -> list[Design]:
        """An unknown figure is neither better nor worse than a known one, so it is left out for all."""
        known = [
            name for name in self._objectives if name == AREA or all(d.point.numbers(name) for d in group)
        ]
        return [group[index] for index in pareto_front([_cost(design, known) for design in group])]

    def _best(self) -> Design | None:
        """The smallest that meets the requirement in every case, in the case with least headroom."""
        cases: dict[tuple[Cell, ...], list[Design]] = defaultdict(list)
        for design in self.designs:
            labels = design.point.labels
            cases[tuple(labels[axis] for axis in labels if axis not in self._case_axes)].append(design)
        candidates = [
            min(group, key=lambda design: design.verdict.headroom or 0)
            for group in cases.values()
            if all(design.verdict.meets for design in group)
        ]
        if not candidates:
            return None
        # Areas in unlike units have no order, so the spec's own order chooses the unit.
        unit = next((unit for design in candidates if (unit := self._unit(design))), "")
        return self._front([design for design in candidates if self._unit(design) == unit])[0]
