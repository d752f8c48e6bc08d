"""`sweep` and `size`, from the spec to the files."""

import contextlib
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from .bisection import Bisection, Dial, dial_for
from .errors import InputError
from .figures import FULL_CHANNEL, HEADLINE, congested_share, figures_named
from .files import StrPath
from .job import CONFIG
from .plan import MAX_WARNINGS, Plan
from .ranking import DEFAULT_OBJECTIVES, Design
from .records import PointResult, described
from .requirement import conditions_of, judge
from .results import BEST, Capacity, Sizing, Sweep, design_file
from .simulator import find_simulator
from .spec import SEED, Spec, read_spec
from .store import INDEX, Store

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result", bound=Sweep)

_SIZING_SEEDS = 5
_SWEEP_FILES = ("results.csv", "intervals.csv", "differences.csv", INDEX)


class _Study(contextlib.ExitStack, Generic[_Result]):
    """A spec at work in its folder. Everything that can be refused is refused before the first run."""

    def __init__(self, kind: type[_Result], spec: Spec) -> None:
        super().__init__()
        self._kind = kind
        # A missing simulator is no fault of the spec.
        find_simulator()
        try:
            self._figures = figures_named(spec.figures)
            self._objectives = figures_named(spec.minimise)
            self.conditions = conditions_of(spec.require)
        except InputError as error:
            raise InputError(f"{spec.source}: {error}") from None
        self.plan = Plan(spec)

    def run_grid(
        self, out: StrPath, extra_files: Iterable[str], scheduler: Any, workers: int | None, progress: bool
    ) -> _Result:
        if workers is not None and (workers < 1 or scheduler is not None):
            raise InputError("workers sizes the local cluster: give at least 1, and no scheduler with it")
        store = Store(Path(out), [*_SWEEP_FILES, *extra_files], self.plan.files_read)
        self.store = self.enter_context(contextlib.closing(store))
        # Dask takes a second to import, which bad input should not have to wait for.
        from .cluster import Executor

        self.executor = self.enter_context(Executor(self.plan, self.store, scheduler, workers, progress))
        try:
            self.executor.run(self.plan.points, "grid")
        except KeyboardInterrupt:
            self.executor.close()
            self.store.publish(self._result().files())
            raise
        result = self._result()
        self._pass_on_warnings(result)
        return result

    def _pass_on_warnings(self, result: Sweep) -> None:
        """One of each kind, whatever its numbers. Those of the config have been given before the runs."""
        kinds: dict[str, list[str]] = {}
        for point in result.points:
            for replication in point.runs:
                for text in self.store.warnings(replication.key):
                    if not text.startswith(CONFIG):
                        where = described({**point.labels, SEED: replication.seed})
                        kinds.setdefault(re.sub(r'[\d.]+|".*?"', "", text), []).append(f"{where}: {text}")
        for texts in list(kinds.values())[:MAX_WARNINGS]:
            _log.warning("%s%s", texts[0], f" (and alike in {len(texts) - 1} more)" * (len(texts) > 1))

    def _result(self) -> _Result:
        plan = self.plan
        return self._kind(
            folder=self.store.folder,
            title=plan.spec.title,
            axes=list(plan.spec.axes),
            case_axes=plan.case_axes(),
            figures=self._figures or HEADLINE,
            conditions=self.conditions,
            objectives=self._objectives or DEFAULT_OBJECTIVES,
            points=[PointResult(point.labels, self.executor.replications(point)) for point in plan.points],
            runs_made=self.executor.runs_made,
        )


def sweep(
    spec: StrPath | Mapping[str, object],
    out: StrPath,
    *,
    scheduler: Any = None,
    workers: int | None = None,
    progress: bool = True,
) -> Sweep:
    """Makes the runs of a grid that `out` does not hold yet, and writes its tables there.

    `scheduler` is a Dask scheduler's address, a cluster or a client. Without one, `workers` processes start
    on this machine, one for each core by default.
    """
    with _Study(Sweep, read_spec(spec)) as study:
        result = study.run_grid(out, [], scheduler, workers, progress)
        study.store.publish(result.files())
    return result


def _dials_to_turn(plan: Plan, designs: Sequence[Design]) -> dict[int, Dial]:
    """By the design's number."""
    which = plan.spec.capacity or ("all" if len(designs) == 1 else "front")
    chosen = [
        design
        for design in designs
        if {"all": True, "front": design.on_front, "smallest": design.is_smallest, "none": False}[which]
        and all(run.figures for run in design.point.runs)
    ]
    dials = {d.number: dial_for(plan.points[d.number - 1].config, plan.spec.max_neighbours) for d in chosen}
    possible = {number: dial for number, dial in dials.items() if dial}
    if plan.spec.capacity and len(possible) < len(chosen):
        _log.warning(
            "%s: capacity needs a trace, or traffic.source = neighbours on a road other than line",
            plan.spec.source,
        )
    return possible


def _find_capacities(study: _Study[Sizing], sizing: Sizing) -> None:
    """All searches take their steps together, which keeps the cluster busy."""
    plan = study.plan
    dials = _dials_to_turn(plan, sizing.ranking.designs)
    searches = {number: Bisection(dial.limit) for number, dial in dials.items()}
    limits = {number: dial.at_limit for number, dial in dials.items()}
    trials = {number: dial.first for number, dial in dials.items()}
    while trials:
        points = {
            number: plan.points[number - 1].with_value(dials[number].key, dials[number].value(steps))
            for number, steps in trials.items()
        }
        low, high = min(trials.values()), max(trials.values())
        unit = "% equipped" if all(dials[number].is_share for number in trials) else " neighbours"
        study.executor.run(list(points.values()), f"bisection, {low}{f' to {high}' * (high > low)}{unit}")
        results = [PointResult(point.labels, study.executor.replications(point)) for point in points.values()]
        # Few neighbours send too few messages to prove a small loss, which is no fault of the design.
        verdicts = judge(results, study.conditions, counts_messages=False)
        for number, result, verdict in zip(points, results, verdicts, strict=True):
            # Further neighbours would only lose their frames on the air, and any design sustains that.
            is_full = any(congested_share(run.figures or {}) >= FULL_CHANNEL for run in result.runs)
            searches[number].record(trials[number], verdict.meets and not is_full)
            load = dials[number].text(trials[number])
            if not verdict.meets:
                limits[number] = f"with {load}, {verdict.reasons[0]}"
            elif is_full:
                limits[number] = f"the channel is full with {load}"
        trials = {number: n for number, search in searches.items() if (n := search.next_trial()) is not None}
    sizing.capacities = {
        number: Capacity(dials[number].value(search.sustained), limits[number], dials[number].is_share)
        for number, search in searches.items()
    }


def size(
    spec: StrPath | Mapping[str, object],
    out: StrPath,
    *,
    scheduler: Any = None,
    workers: int | None = None,
    progress: bool = True,
) -> Sizing:
    """A `sweep` that also judges each design, and writes designs.csv, the designs' configs and best.toml."""
    with _Study(Sizing, read_spec(spec, _SIZING_SEEDS)) as study:
        plan = study.plan
        if len(plan.seeds) < 2:
            _log.warning(
                "%s: one seed gives no confidence bound, so one run judges a design", plan.spec.source
            )
        # Now, because the files that they come from may be edited while the runs go on.
        configs = plan.config_files(plan.points)
        names = ["designs.csv", BEST, *(design_file(index + 1) for index in range(len(configs)))]
        sizing = study.run_grid(out, names, scheduler, workers, progress)

        ranking = sizing.ranking
        chosen = {
            design_file(d.number): configs[d.number - 1].encode() for d in ranking.designs if d.verdict.meets
        }
        if ranking.best:
            chosen[BEST] = chosen[design_file(ranking.best.number)]
        try:
            _find_capacities(study, sizing)
        finally:
            sizing.runs_made = study.executor.runs_made
            study.store.publish(sizing.files() | chosen)
    return sizing
