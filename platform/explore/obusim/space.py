"""The cheapest point that passes a test, in a grid along whose axes the cost never falls."""

import heapq
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

Index = tuple[int, ...]


def _replaced(index: Index, axis: int, value: int) -> Index:
    return (*index[:axis], value, *index[axis + 1 :])


class Box(NamedTuple):
    """Both corners belong to it."""

    low: Index
    high: Index

    def holds(self, index: Index) -> bool:
        return all(map(operator.le, self.low, index)) and all(map(operator.le, index, self.high))

    def along(self, axis: int, low: int, high: int) -> "Box":
        return Box(_replaced(self.low, axis, low), _replaced(self.high, axis, high))

    def without(self, other: "Box") -> Iterator["Box"]:
        """Boxes that do not overlap. `other` must hold this one's low corner."""
        rest = self
        for axis, end in enumerate(other.high):
            if end < rest.high[axis]:
                yield rest.along(axis, end + 1, rest.high[axis])
                rest = rest.along(axis, rest.low[axis], end)


class Failure(NamedTuple):
    boxes: Sequence[Box]
    """What must fail as well. Each holds the point itself."""
    effort: int
    """What it took to see it."""
    is_want: bool = True
    """It is for want of something, so that smaller points fail too."""


Test = Callable[[Index, int], Failure | None]
"""Takes a point, and the most effort to spend on it."""


class Space:
    """Only the cheapest point that is not ruled out gets the full test.

    If it fails, bisection pushes the failure as far along each axis as it goes, with no more effort than the
    failure took, and so rules out a large box for a few cheap tests.
    """

    def __init__(self, top: Index, test: Test, ruled_out: Sequence[Box] = ()) -> None:
        self._whole = Box((0,) * len(top), top)
        self._test = test
        self.ruled_out = list(ruled_out)
        self._passed: list[tuple[Index, int]] = []

    def cheapest(self, cost: Callable[[Index], tuple[float, ...]], effort: int) -> Index | None:
        # A part waits under its parent's cost until its own is needed, since a cost takes time to learn.
        waiting: list[tuple[Any, Box, bool]] = [((), self._whole, False)]
        while waiting:
            bound, box, is_exact = heapq.heappop(waiting)
            if not self._reach(box.low):
                if not is_exact:
                    heapq.heappush(waiting, (cost(box.low), box, True))
                    continue
                if (failure := self._test(box.low, effort)) is None:
                    return box.low
                self.ruled_out += failure.boxes
                if failure.is_want:
                    self._widen(box.low, failure.effort)
            largest = max(self._reach(box.low), key=lambda other: sum(map(min, other.high, box.high)))
            for part in box.without(largest):
                heapq.heappush(waiting, (bound, part, False))
        return None

    def _reach(self, *indices: Index) -> list[Box]:
        return [box for box in self.ruled_out if all(map(box.holds, indices))]

    def _widen(self, start: Index, effort: int) -> None:
        corner = start
        for axis, top in enumerate(self._whole.high):
            failing, passing = max(box.high[axis] for box in self._reach(start, corner)), top + 1
            while passing - failing > 1:
                # Most axes have no part in a failure, which one test at their top shows.
                middle = top if passing > top else (failing + passing) // 2
                if self._fails_with(start, _replaced(corner, axis, middle), effort):
                    failing = middle
                else:
                    passing = middle
            corner = _replaced(corner, axis, failing)

    def _fails_with(self, start: Index, probe: Index, effort: int) -> bool:
        """To take a probe for passed only rules out less, so one above a passed point is not tried."""
        if any(spent >= effort and all(map(operator.le, low, probe)) for low, spent in self._passed):
            return False
        if (failure := self._test(probe, effort)) is None:
            self._passed.append((probe, effort))
            return False
        self.ruled_out += failure.boxes
        return bool(self._reach(start, probe))
