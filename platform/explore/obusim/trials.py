"""Runs points seed by seed, only as far as a search needs them."""

import enum
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from .errors import InputError
from .plan import Plan, Point
from .records import PointResult, Replication
from .requirement import UNDECIDED, Condition, Verdict, judge, stop_conditions
from .spec import MAX_RUNS

if TYPE_CHECKING:
    from .cluster import Executor

_Answer = TypeVar("_Answer")


class Effort(enum.IntEnum):
    FIRST_SEED = 0
    ALL_SEEDS = 1
    FRESH_SEEDS = 2


class UntriedError(Exception):
    """A question needs runs that have not been made."""

    def __init__(self, point: Point, seeds: Sequence[int], may_stop: bool) -> None:
        super().__init__()
        self.point, self.seeds, self.may_stop = point, seeds, may_stop


class Trials:
    """A search is a plain function that asks this for verdicts.

    Where a run is missing, the question raises UntriedError. `solve` gathers those of many searches, makes
    the runs side by side and starts each search anew, which now gets one question further.
    """

    def __init__(self, plan: Plan, executor: "Executor", conditions: Sequence[Condition]) -> None:
        self.plan = plan
        self.conditions = conditions
        self._executor = executor
        self._stop_unless = tuple(stop_conditions(conditions, len(plan.seeds)))
        self._runs: dict[tuple[str, int], Replication] = {}
        self._verdicts: dict[tuple[object, ...], Verdict] = {}

    def __len__(self) -> int:
        return len(self._runs)

    def solve(self, searches: Iterable[Callable[[], _Answer]]) -> list[_Answer]:
        unsolved = dict(enumerate(searches))
        answers: dict[int, _Answer] = {}
        while unsolved:
            needs = []
            for number, search in list(unsolved.items()):
                try:
                    answers[number] = search()
                    del unsolved[number]
                except UntriedError as need:
                    needs.append(need)
            self.run(needs)
        return [answers[number] for number in sorted(answers)]

    def run(self, needs: Sequence[UntriedError]) -> None:
        jobs = {
            (need.point.identity, seed): self.plan.job(need.point, seed, self._stop_unless * need.may_stop)
            for need in sorted(needs, key=lambda need: not need.may_stop)
            for seed in need.seeds
        }
        try:
            self._executor.run(list(jobs.values()))
        finally:
            self._runs |= {name: self._executor.replication(job) for name, job in jobs.items()}
        if self.plan.spec.bisects and len(self._runs) > MAX_RUNS:
            raise InputError(
                f"{self.plan.spec.source}: the search is past the limit of {MAX_RUNS:,} runs; "
                "take larger steps"
            )

    def result(self, point: Point) -> PointResult:
        """As far as it has run."""
        return PointResult(
            point.labels, self._made(point, self.plan.seeds), self._made(point, self.plan.fresh_seeds)
        )

    def whole(self, point: Point) -> PointResult:
        """With every seed run to its end."""
        runs = self._made(point, self.plan.seeds)
        if len(runs) < len(self.plan.seeds) or any(run.stopped_by for run in runs):
            raise UntriedError(point, self.plan.seeds, may_stop=False)
        return PointResult(point.labels, runs)

    def verdict(self, point: Point, effort: Effort, counts_messages: bool = True) -> Verdict:
        """The other seeds run only if the first has not ruled the point out."""
        seeds = self.plan.fresh_seeds if effort == Effort.FRESH_SEEDS else self.plan.seeds
        first = self._judged(point, seeds[:1], counts_messages)
        if effort == Effort.FIRST_SEED or first != UNDECIDED:
            return first
        return self._judged(point, seeds, counts_messages)

    def _made(self, point: Point, seeds: Sequence[int]) -> list[Replication]:
        return [run for seed in seeds if (run := self._runs.get((point.identity, seed)))]

    def _judged(self, point: Point, seeds: Sequence[int], counts_messages: bool) -> Verdict:
        name = (point.identity, *seeds, counts_messages)
        if name not in self._verdicts:
            if missing := [seed for seed in seeds if (point.identity, seed) not in self._runs]:
                raise UntriedError(point, missing, may_stop=True)
            result = PointResult(point.labels, self._made(point, seeds))
            (self._verdicts[name],) = judge([result], self.conditions, len(self.plan.seeds), counts_messages)
        return self._verdicts[name]
