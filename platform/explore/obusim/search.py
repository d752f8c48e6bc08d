"""Finds the smallest design of each kind under each load, and confirms the winners on fresh seeds."""

import itertools
import math
from collections.abc import Callable, Sequence
from functools import partial

from .figures import AREA, MEMORY, number_in
from .plan import Plan
from .ranking import Ranking
from .requirement import Verdict
from .space import Box, Failure, Index, Space
from .trials import Effort, Trials, UntriedError

_QUEUE = "queue.depth"
_LOSSES = ("rx.loss", "rx.design_loss", "tx.loss", "throughput_per_s.")
_DELAYS = ("latency_ms.", "engine.rx.mean_wait_ms", "engine.tx.mean_wait_ms")


def ruled_out_by(figure: str, steps: Index, top: Index, queue: int | None) -> Box:
    """What else misses the limit that a design misses. `queue` says which axis is its depth."""
    if figure.startswith("area."):
        return Box(steps, top)
    if not figure.startswith((*_LOSSES, *_DELAYS, "awareness.")):
        return Box(steps, steps)
    smaller = Box((0,) * len(steps), steps)
    if queue is None or figure.startswith(_LOSSES):
        return smaller
    # A deeper queue loses less, but lets messages wait longer.
    return smaller.along(queue, steps[queue], top[queue] if figure.startswith(_DELAYS) else steps[queue])


class _Family:
    """Designs that differ only along the ordered axes, under one load or several."""

    def __init__(self, trials: Trials, roots: Sequence[Index]) -> None:
        self._trials = trials
        self._roots = roots
        plan = trials.plan
        self._orders = {list(plan.spec.axes).index(axis): order for axis, order in plan.ordered.items()}
        self._top = tuple(len(order) - 1 for order in self._orders.values())
        self._queue = list(plan.ordered).index(_QUEUE) if _QUEUE in plan.ordered else None

    def search(self, ruled_out: Sequence[Box] = ()) -> list[Box]:
        """Runs all that it takes to know the smallest, and returns what is ruled out."""
        space = Space(self._top, self._test, ruled_out)
        space.cheapest(self._cost, Effort.ALL_SEEDS)
        return space.ruled_out

    def _indices(self, steps: Index) -> list[Index]:
        chosen = {axis: order[step] for (axis, order), step in zip(self._orders.items(), steps, strict=True)}
        return [tuple(chosen.get(axis, step) for axis, step in enumerate(root)) for root in self._roots]

    def _cost(self, steps: Index) -> tuple[float, ...]:
        sizes = [self._trials.plan.size(index) for index in self._indices(steps)]
        return tuple(max(number_in(size, name) or math.inf for size in sizes) for name in (AREA, MEMORY))

    def _test(self, steps: Index, most: int) -> Failure | None:
        points = [self._trials.plan.point(index) for index in self._indices(steps)]
        for effort, point in itertools.product(Effort, points):
            # A winner that has failed on fresh seeds is out, but a mere candidate gets none.
            is_known = most == Effort.ALL_SEEDS and self._trials.result(point).fresh
            if (effort <= most or is_known) and (verdict := self._trials.verdict(point, effort)).reasons:
                return self._failure(verdict, steps, effort)
        return None

    def _failure(self, verdict: Verdict, steps: Index, effort: Effort) -> Failure:
        if not verdict.missed:
            # A run has crashed. So would thousands more, and the sizing fails in any case.
            return Failure([Box((0,) * len(steps), self._top)], effort, is_want=False)
        boxes = [ruled_out_by(figure, steps, self._top, self._queue) for figure in verdict.missed]
        is_want = any(figure.startswith((*_LOSSES, *_DELAYS, "awareness.")) for figure in verdict.missed)
        return Failure(boxes, effort, is_want)


def _loads_by_kind(plan: Plan) -> list[list[Index]]:
    """For each combination of the design axes that have no order, an index under each load."""
    steps = [[0] if axis in plan.ordered else range(len(choices)) for axis, choices in plan.spec.axes.items()]
    kinds: dict[Index, list[Index]] = {}
    for index in itertools.product(*steps):
        kind = tuple(
            step for axis, step in zip(plan.spec.axes, index, strict=True) if axis not in plan.case_axes
        )
        kinds.setdefault(kind, []).append(index)
    return list(kinds.values())


def bisect(trials: Trials) -> None:
    kinds = _loads_by_kind(trials.plan)
    found = iter(trials.solve(_Family(trials, [root]).search for roots in kinds for root in roots))
    # What fails under one load cannot be the design for all.
    known = [[box for _ in roots for box in next(found)] for roots in kinds]
    trials.solve(
        partial(_Family(trials, roots).search, boxes) for roots, boxes in zip(kinds, known, strict=True)
    )


def _one_step_smaller(plan: Plan, index: Index, axis: str) -> Index | None:
    position, order = list(plan.spec.axes).index(axis), plan.ordered[axis]
    step = order.index(index[position])
    return (*index[:position], order[step - 1], *index[position + 1 :]) if step else None


def _passes_afresh(trials: Trials, indices: Sequence[Index]) -> bool:
    return all(trials.verdict(trials.plan.point(index), Effort.FRESH_SEEDS).meets for index in indices)


def _challenge(trials: Trials, winner: Sequence[Index], axis: str) -> None:
    """A smaller design that passes on fresh seeds gets the others too, so that all can be judged together."""
    smaller = [index for own in winner if (index := _one_step_smaller(trials.plan, own, axis))]
    if _passes_afresh(trials, winner) and _passes_afresh(trials, smaller):
        for index in smaller:
            trials.verdict(trials.plan.point(index), Effort.ALL_SEEDS)


def confirm(trials: Trials, ranking: Ranking, indices: Sequence[Index]) -> None:
    """Gives fresh seeds to the winners and to each design one step smaller. `indices` are the designs'."""
    groups = [[design] for design in ranking.designs if design.is_smallest]
    groups += [ranking.under_every_load(ranking.best)] if ranking.best else []
    searches: list[Callable[[], object]] = []
    for group in groups:
        winner = [indices[design.number - 1] for design in group]
        searches.append(partial(_passes_afresh, trials, winner))
        searches += [
            partial(_challenge, trials, winner, axis) for axis in trials.plan.ordered if ranking.is_by_area
        ]
    trials.solve(searches)


def run_grid(trials: Trials) -> None:
    plan = trials.plan
    if not len(trials):
        trials.run([UntriedError(point, plan.seeds, may_stop=False) for point in plan.points.values()])
