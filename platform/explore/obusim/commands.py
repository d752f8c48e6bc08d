"""`sweep` and `size`, from the spec to the files."""

import contextlib
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from . import search
from .capacity import Saturation, capacities, dial_for
from .caveats import warnings_of
from .errors import InputError
from .figures import AREA, HEADLINE, figures_named
from .files import StrPath
from .plan import MAX_WARNINGS, Plan
from .ranking import DEFAULT_OBJECTIVES
from .requirement import conditions_of
from .results import BEST, CONFIRMATION, Sizing, Sweep, design_file
from .simulator import find_simulator
from .space import Index
from .spec import Spec, read_spec
from .store import INDEX, Store
from .trials import Trials

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result", bound=Sweep)

_SWEEP_FILES = ("results.csv", "intervals.csv", "differences.csv", INDEX)
_DESIGNS_OF_A_SEARCH = 1000


class _Study(contextlib.ExitStack, Generic[_Result]):
    """A spec at work in its folder. Everything that can be refused is refused before the first run."""

    def __init__(self, kind: type[_Result], spec: Spec) -> None:
        super().__init__()
        self._kind = kind
        # A missing simulator is no fault of the spec.
        find_simulator()
        try:
            self._figures = figures_named(spec.figures)
            self._objectives = figures_named(spec.minimise) or (
                (AREA,) if spec.bisects else DEFAULT_OBJECTIVES
            )
            self._conditions = conditions_of(spec.require)
        except InputError as error:
            raise InputError(f"{spec.source}: {error}") from None
        self.plan = Plan(spec)

    def open(
        self, out: StrPath, extra_files: Iterable[str], scheduler: Any, workers: int | None, progress: bool
    ) -> None:
        if workers is not None and (workers < 1 or scheduler is not None):
            raise InputError("workers sizes the local cluster: give at least 1, and no scheduler with it")
        store = Store(Path(out), [*_SWEEP_FILES, *extra_files], self.plan.files_read)
        self.store = self.enter_context(contextlib.closing(store))
        # Dask takes a second to import, which bad input should not have to wait for.
        from .cluster import Executor

        self.executor = self.enter_context(Executor(self.plan, self.store, scheduler, workers, progress))
        self.trials = Trials(self.plan, self.executor, self._conditions)

    def explore(self, confirms: bool = False) -> _Result:
        try:
            with self.executor.stage("search" if self.plan.spec.bisects else "grid"):
                result = self._confirmed() if confirms else self._explored()
        except KeyboardInterrupt:
            self.executor.close()
            if self.indices():
                self.store.publish(self._result(was_interrupted=True).files())
            raise
        # Those of the config have been given before the runs.
        for warning in [w for w in warnings_of(result) if not w.is_of_config][:MAX_WARNINGS]:
            alike = f" (and alike in {warning.runs - 1} more)" * (warning.runs > 1)
            _log.warning("%s: %s%s", warning.where, warning.text, alike)
        return result

    def indices(self) -> list[Index]:
        """Of the points that have been tried, each axis in the spec's order."""
        tried = {index: self.trials.result(point) for index, point in self.plan.points.items()}
        return sorted(index for index, result in tried.items() if result.runs or result.fresh)

    def _explored(self) -> _Result:
        (search.bisect if self.plan.spec.bisects else search.run_grid)(self.trials)
        return self._result()

    def _confirmed(self) -> _Result:
        """Fresh seeds may change the winner, which then needs them in its turn."""
        while True:
            result = self._explored()
            runs = len(self.trials)
            search.confirm(self.trials, result.ranking, self.indices())
            if len(self.trials) == runs:
                return result

    def _result(self, was_interrupted: bool = False) -> _Result:
        plan = self.plan
        return self._kind(
            folder=self.store.folder,
            title=plan.spec.title,
            axes=list(plan.spec.axes),
            case_axes=plan.case_axes,
            figures=self._figures or HEADLINE,
            conditions=self._conditions,
            objectives=self._objectives,
            points=[self.trials.result(plan.points[index]) for index in self.indices()],
            runs_made=self.executor.runs_made,
            seeds=len(plan.seeds),
            ordered=plan.ordered_labels(),
            space=plan.count if plan.spec.bisects else 0,
            was_interrupted=was_interrupted,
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
        study.open(out, [], scheduler, workers, progress)
        result = study.explore()
        study.store.publish(result.files())
    return result


def _find_capacities(study: _Study[Sizing], sizing: Sizing) -> None:
    plan, designs = study.plan, sizing.ranking.designs
    is_one = plan.count == 1
    which = plan.spec.capacity or ("all" if is_one else "smallest" if plan.spec.bisects else "front")
    searches = {}
    for design, index in zip(designs, study.indices(), strict=True):
        is_chosen = {"all": True, "front": design.on_front, "smallest": design.is_smallest, "none": False}[
            which
        ]
        if is_chosen and all(run.figures for run in design.point.runs):
            point = plan.points[index]
            if dial := dial_for(point.config, plan.spec.max_neighbours):
                searches[design.number] = Saturation(study.trials, point, dial)
            elif plan.spec.capacity:
                _log.warning("%s: this traffic has no load to raise, and so no capacity", plan.spec.source)
                break
    with study.executor.stage("capacity"):
        with_gains = {design.number for design in designs if design.is_smallest or is_one}
        sizing.capacities = capacities(study.trials, searches, with_gains)


def size(
    spec: StrPath | Mapping[str, object],
    out: StrPath,
    *,
    scheduler: Any = None,
    workers: int | None = None,
    progress: bool = True,
) -> Sizing:
    """Finds the smallest design that meets a requirement, and writes designs.csv and best.toml as well."""
    with _Study(Sizing, read_spec(spec, is_sizing=True)) as study:
        plan = study.plan
        if len(plan.seeds) < 2:
            _log.warning(
                "%s: one seed gives no confidence bound, so one run judges a design", plan.spec.source
            )
        # Now, because the files that they come from may be edited while the runs go on.
        configs = {} if plan.spec.bisects else plan.config_files(plan.points)
        numbers = range(1, 1 + (len(configs) or min(plan.count, _DESIGNS_OF_A_SEARCH)))
        study.open(
            out, ["designs.csv", CONFIRMATION, BEST, *map(design_file, numbers)], scheduler, workers, progress
        )
        sizing = study.explore(plan.spec.confirms)

        ranking = sizing.ranking
        meeting = {
            d.number: index
            for d, index in zip(ranking.designs, study.indices(), strict=True)
            if d.verdict.meets
        }
        configs = configs or plan.config_files(meeting.values())
        chosen = {design_file(number): configs[index].encode() for number, index in meeting.items()}
        if ranking.best:
            chosen[BEST] = chosen[design_file(ranking.best.number)]
        try:
            _find_capacities(study, sizing)
        finally:
            sizing.runs_made = study.executor.runs_made
            study.store.publish(sizing.files() | chosen)
    return sizing
