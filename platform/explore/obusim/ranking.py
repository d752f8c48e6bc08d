"""The Pareto front and the smallest design, each among designs that can be compared."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from .figures import AREA, AREA_UNIT, ENERGY, LATENCY, MEMORY, SECURITY
from .files import Cell
from .intervals import interval_of, range_of
from .records import PointResult
from .requirement import Condition, Verdict, judge

DEFAULT_OBJECTIVES = (AREA, LATENCY, ENERGY)

Cost = tuple[tuple[float, ...], ...]


@dataclass
class Design:
    number: int
    point: PointResult
    verdict: Verdict
    fresh: Verdict
    """On the fresh seeds alone."""
    on_front: bool = False
    is_smallest: bool = False

    @property
    def area_unit(self) -> str:
        """Empty if the area is unknown."""
        return "" if self.point.constant(AREA) is None else str(self.point.constant(AREA_UNIT))

    def overlaps(self, other: "Design") -> bool:
        """Whether the estimates of their areas leave open which is smaller."""
        one, two = range_of(self.point, AREA), range_of(other.point, AREA)
        if one.low is None or one.high is None or two.low is None or two.high is None:
            return False
        return self.area_unit == other.area_unit and one.low <= two.high and two.low <= one.high


def _cost(design: Design, objectives: Sequence[str]) -> Cost:
    def mean(name: str) -> float:
        value = (range_of if name == AREA else interval_of)(design.point, name).mean
        return math.inf if value is None else value

    # An area may be unknown, or a cost table may leave memory out. Fewer bits are smaller even then.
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


def grouped(designs: Iterable[Design], key: Callable[[Design], Hashable]) -> list[list[Design]]:
    groups: dict[Hashable, list[Design]] = defaultdict(list)
    for design in designs:
        groups[key(design)].append(design)
    return list(groups.values())


class Ranking:
    def __init__(
        self,
        points: Sequence[PointResult],
        case_axes: Sequence[str],
        conditions: Sequence[Condition],
        objectives: Sequence[str],
        seeds: int = 0,
    ) -> None:
        self._case_axes = case_axes
        self._conditions = conditions
        self._objectives = objectives
        afresh = [PointResult(point.labels, point.fresh) for point in points]
        judged = zip(points, judge(points, conditions, seeds), judge(afresh, conditions, seeds), strict=True)
        self.designs = [Design(number, *parts) for number, parts in enumerate(judged, 1)]
        for design in self.designs:
            design.verdict = self._with_fresh_seeds(design)
        self._cases = grouped(self.designs, self.case_of)
        if all(condition.figure != SECURITY for condition in conditions):
            for case in self._cases:
                _refuse_weaker(case)
        meeting = [design for design in self.designs if design.verdict.meets]
        for group in grouped(meeting, lambda design: (self.case_of(design), self._unit(design))):
            front = self.front(group)
            front[0].is_smallest = True
            for design in front:
                design.on_front = True
        self.best = self._best(meeting)

    @property
    def is_by_area(self) -> bool:
        return self._objectives[0] == AREA

    def case_of(self, design: Design) -> tuple[Cell, ...]:
        return design.point.labels_on(self._case_axes)

    def under_every_load(self, design: Design) -> list[Design]:
        return [other for other in self.designs if self._hardware(other) == self._hardware(design)]

    def front(self, group: Sequence[Design]) -> list[Design]:
        """An unknown figure is neither better nor worse than a known one, so it is left out for all."""
        known = [
            name for name in self._objectives if name == AREA or all(d.point.numbers(name) for d in group)
        ]
        return [group[index] for index in pareto_front([_cost(design, known) for design in group])]

    def _with_fresh_seeds(self, design: Design) -> Verdict:
        """They can overrule a pass, which may be the luck of being chosen. A miss they can only outweigh."""
        first, fresh, point = design.verdict, design.fresh, design.point
        if fresh.reasons and not first.reasons:
            return replace(fresh, reasons=[f"on fresh seeds, {reason}" for reason in fresh.reasons])
        if fresh.meets and first.reasons and len(point.runs) == len(point.fresh):
            (together,) = judge([PointResult(point.labels, [*point.runs, *point.fresh])], self._conditions)
            return together if together.meets else first
        return first

    def _hardware(self, design: Design) -> tuple[Cell, ...]:
        return tuple(label for axis, label in design.point.labels.items() if axis not in self._case_axes)

    def _unit(self, design: Design) -> str:
        return design.area_unit.casefold() if AREA in self._objectives else ""

    def _best(self, meeting: Sequence[Design]) -> Design | None:
        """The smallest that meets the requirement in every case, in the safest case with least headroom."""
        candidates = [
            min(group, key=lambda design: (-_security_bits(design), design.verdict.headroom or 0))
            for group in grouped(meeting, self._hardware)
            if len(group) == len(self._cases)
        ]
        if not candidates:
            return None
        # Areas in unlike units have no order, so the spec's own order chooses the unit.
        unit = next((unit for design in candidates if (unit := self._unit(design))), "")
        return self.front([design for design in candidates if self._unit(design) == unit])[0]


def _security_bits(design: Design) -> float:
    return design.point.fixed_number(SECURITY) or 0


def _refuse_weaker(case: Sequence[Design]) -> None:
    """A weaker curve makes any design smaller, so only a requirement on security_bits may allow one."""
    most = max(map(_security_bits, case))
    for design in case:
        if 0 < (bits := _security_bits(design)) < most and not design.verdict.reasons:
            reason = f"its curve gives {bits:g} bits of security, and another design's {most:g}"
            design.verdict = Verdict([reason], missed=[SECURITY])
