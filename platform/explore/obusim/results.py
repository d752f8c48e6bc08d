"""The results of a sweep or a sizing: as tables, as pandas frames, and as the files of their folder."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .capacity import NEIGHBOURS, Capacity
from .errors import InputError
from .figures import AREA, AREA_HIGH, AREA_LOW, AREA_UNIT, MEMORY, OWN_LOSS, figures_named
from .files import Cell, StrPath, csv_bytes
from .intervals import Interval, interval_of, paired_difference
from .ranking import Design, Ranking, grouped
from .records import PointResult, Replication
from .requirement import Condition
from .single_run import SUMMARY, Run
from .spec import MAX_RUNS, SEED
from .store import FORMAT, INDEX, RUNS, read_index

if TYPE_CHECKING:
    import pandas as pd

BEST = "best.toml"
CONFIRMATION = "confirmation.csv"
_INTERVAL_COLUMNS = ("figure", "n", "mean", "low", "high")


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Mapping[str, Cell]]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        # With their absent values left out, columns of numbers stay numeric.
        rows = [{name: cell for name, cell in row.items() if cell is not None} for row in self.rows]
        return pd.DataFrame(rows, columns=list(self.columns))


def design_file(number: int) -> str:
    return f"designs/{number}.toml"


@dataclass(repr=False)
class Sweep:
    """A grid of points, each run with the same seeds."""

    folder: Path
    title: str
    axes: Sequence[str]
    case_axes: Sequence[str]
    """The axes that change the traffic."""
    figures: Sequence[str]
    """Those that the spec puts in the tables of intervals and in the report."""
    conditions: Sequence[Condition]
    objectives: Sequence[str]
    points: Sequence[PointResult]
    runs_made: int = 0
    """How many runs the call that returned this had to make."""
    seeds: int = 0
    ordered: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    """The axes along which a design grows, with their values from the least."""
    space: int = 0
    """If it was bisected: the number of points, of which `points` are those that were tried."""
    was_interrupted: bool = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r}, {len(self.points)} points)"

    @property
    def results(self) -> "pd.DataFrame":
        """A row a run, as in results.csv."""
        return self.result_table().frame()

    def intervals(self, *figures: str) -> "pd.DataFrame":
        """A row for each point and figure, with the mean and its 95% confidence interval."""
        return self.interval_table(self._named(figures)).frame()

    def differences(self, *figures: str) -> "pd.DataFrame":
        """Each point less the one with the first value of an axis, paired by seed."""
        return self.difference_table(self._named(figures)).frame()

    def run(self, key: str) -> Run:
        """The run that the `run` column of `results` names."""
        return Run(self.folder / RUNS / key)

    @property
    def replications(self) -> list[Replication]:
        return [run for point in self.points for run in (*point.runs, *point.fresh)]

    @property
    def seed_count(self) -> int:
        return self.seeds or len(self.points[0].runs)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.points, self.case_axes, self.conditions, self.objectives, self.seed_count)

    def kind_of(self, design: Design) -> tuple[Cell, ...]:
        """What sets it apart from other designs, sizes aside."""
        return design.point.labels_on([a for a in self.axes if a not in (*self.case_axes, *self.ordered)])

    def values_of(self, axis: str) -> list[Cell]:
        return list(dict.fromkeys(point.labels[axis] for point in self.points))

    def result_table(self, is_fresh: bool = False) -> Table:
        rows = [
            {**(run.figures or {}), **point.labels, SEED: run.seed, "status": run.status}
            | {"error": " ".join(run.error.splitlines()) or None, "run": run.key}
            for point in self.points
            for run in (point.fresh if is_fresh else point.runs)
        ]
        return Table(
            list(dict.fromkeys([*self.axes, SEED, "status", "error", "run", *self._all_figures()])), rows
        )

    def interval_table(self, figures: Sequence[str]) -> Table:
        rows = [
            {**point.labels, "figure": figure, **asdict(interval_of(point, figure))}
            for point in self.points
            for figure in figures
        ]
        return Table([*self.axes, *_INTERVAL_COLUMNS], rows)

    def comparisons(self, axis: str) -> list[tuple[PointResult, PointResult]]:
        """Each point with its baseline, which differs from it only in having the axis's first value."""
        rest = [other for other in self.axes if other != axis]
        baselines: dict[tuple[Cell, ...], PointResult] = {}
        points = [point for point in self.points if len(point.runs) == self.seed_count]
        pairs = [(point, baselines.setdefault(point.labels_on(rest), point)) for point in points]
        return [(point, baseline) for point, baseline in pairs if point is not baseline]

    def difference_table(self, figures: Sequence[str]) -> Table:
        rows = [
            {**point.labels, "along": axis, "against": baseline.labels[axis], "figure": figure}
            | asdict(paired_difference(point, baseline, figure))
            for axis in self.axes
            for point, baseline in self.comparisons(axis)
            for figure in figures
        ]
        return Table([*self.axes, "along", "against", *_INTERVAL_COLUMNS], rows)

    def files(self) -> dict[str, bytes]:
        return {
            "results.csv": csv_bytes(*self.result_table()),
            "intervals.csv": csv_bytes(*self.interval_table(self.figures)),
            "differences.csv": csv_bytes(*self.difference_table(self.figures)),
            INDEX: json.dumps(self._index(), indent=1).encode() + b"\n",
        }

    def _index(self) -> dict[str, Any]:
        def listed(runs: Sequence[Replication]) -> list[dict[str, Cell]]:
            return [{"seed": r.seed, "run": r.key, "status": r.status, "error": r.error} for r in runs]

        return {
            "format": FORMAT,
            "title": self.title,
            "axes": self.axes,
            "case_axes": self.case_axes,
            "figures": self.figures,
            "require": [[c.figure, c.comparison, c.limit] for c in self.conditions],
            "waived_when_idle": [c.figure for c in self.conditions if c.is_waived_when_idle],
            "minimise": self.objectives,
            "seeds": self.seed_count,
            "ordered": self.ordered,
            "space": self.space,
            "was_interrupted": self.was_interrupted,
            "points": [
                {"labels": point.labels, "runs": listed(point.runs), "fresh": listed(point.fresh)}
                for point in self.points
            ],
        }

    def _all_figures(self) -> list[str]:
        return list(dict.fromkeys(name for run in self.replications for name in run.figures or ()))

    def _named(self, figures: Sequence[str]) -> Sequence[str]:
        known = self._all_figures()
        return [name if name in known else figures_named([name])[0] for name in figures] or self.figures


@dataclass(repr=False)
class Sizing(Sweep):
    """A sweep whose points are designs, judged against a requirement."""

    capacities: dict[int, Capacity] = field(default_factory=dict)
    """By the design's number."""

    @property
    def designs(self) -> "pd.DataFrame":
        """A row a design, as in designs.csv."""
        return self.design_table().frame()

    @property
    def best(self) -> Path | None:
        """The config of the smallest design that meets the requirement."""
        return self.folder / BEST if self.ranking.best and self.is_whole else None

    @property
    def is_whole(self) -> bool:
        return not self.was_interrupted and all(run.status != "interrupted" for run in self.replications)

    def rivals(self, design: Design) -> list[Design]:
        """The smallest of each kind that meets the requirement under the same load, the smallest first."""
        ranking = self.ranking
        meeting = [
            d for d in ranking.designs if d.verdict.meets and ranking.case_of(d) == ranking.case_of(design)
        ]
        firsts = [ranking.front(kind)[0] for kind in grouped(meeting, self.kind_of)]
        return sorted(firsts, key=lambda other: other.point.fixed_number(AREA) or math.inf)

    def one_step_smaller(self, design: Design) -> dict[str, Design]:
        """By axis, of the designs that were tried."""
        labels = design.point.labels
        wanted = {
            axis: {**labels, axis: values[step - 1]}
            for axis, values in self.ordered.items()
            if (step := values.index(labels[axis]))
        }
        return {
            a: d for a, smaller in wanted.items() for d in self.ranking.designs if d.point.labels == smaller
        }

    def judged_figures(self) -> list[str]:
        names = [*(condition.figure for condition in self.conditions), *self.objectives]
        return [name for name in dict.fromkeys(names) if name not in (AREA, MEMORY)]

    def design_table(self) -> Table:
        rows = [self._design_row(design) for design in self.ranking.designs]
        return Table(list(rows[0]), rows)

    def files(self) -> dict[str, bytes]:
        # Half a sweep has no front.
        tables = (
            {"designs.csv": self.design_table(), CONFIRMATION: self.result_table(True)}
            if self.is_whole
            else {}
        )
        return super().files() | {name: csv_bytes(*table) for name, table in tables.items()}

    def _design_row(self, design: Design) -> dict[str, Cell]:
        verdict, point = design.verdict, design.point
        row: dict[str, Cell] = {
            **point.labels,
            "meets": verdict.meets if verdict.is_decided else None,
            "fresh": design.fresh.meets if design.fresh.is_decided else None,
            "headroom": verdict.headroom,
            "reason": "; ".join(verdict.reasons).replace("\n", " ") or None,
            "front": design.on_front,
            "smallest": design.is_smallest,
            **{name: point.constant(name) for name in (AREA, AREA_LOW, AREA_HIGH, AREA_UNIT, MEMORY)},
        }
        for name in self.judged_figures():
            interval = interval_of(point, name)
            row |= {name: interval.mean, f"{name}.low": interval.low, f"{name}.high": interval.high}
        return (
            row
            | self._capacity_cells(design)
            | {"file": design_file(design.number) if verdict.meets else None}
        )

    def _capacity_cells(self, design: Design) -> dict[str, Cell]:
        capacity = self.capacities.get(design.number) or Capacity("", 0, "")
        cells: dict[str, Cell] = {}
        for key in dict.fromkeys([NEIGHBOURS, *(other.key for other in self.capacities.values())]):
            name, is_own = key.replace("traffic.", "max_"), key == capacity.key
            cells[name] = capacity.most if is_own else None
            cells[f"{name}.limited_by"] = capacity.limited_by if is_own else None
        saturation = capacity.saturation or Interval(0, None)
        cells |= {"capacity_per_s": capacity.per_s, "capacity_per_s.high": capacity.refuted_per_s}
        cells |= zip(("load_headroom", "load_headroom.high"), capacity.headroom, strict=True)
        cells |= {"saturation_per_s": saturation.mean}
        cells |= {"saturation_per_s.low": saturation.low, "saturation_per_s.high": saturation.high}
        cells["bottleneck"] = capacity.bottleneck
        for block in dict.fromkeys(block for other in self.capacities.values() for block in other.gains):
            _, cells[f"gain.{block}"], cells[f"gain.{block}.high"] = capacity.gains.get(block, (None,) * 3)
        return cells

    def _index(self) -> dict[str, Any]:
        return super()._index() | {"capacities": {n: asdict(c) for n, c in self.capacities.items()}}


def _stored_sweep(folder: Path, index: Mapping[str, Any]) -> Sweep:
    def replication(run: Mapping[str, Any]) -> Replication:
        figures = Run(folder / RUNS / run["run"]).figures if run["status"] in ("ok", "stopped") else None
        return Replication(run["seed"], run["run"], figures, run["error"])

    if sum(len(point["runs"]) for point in index["points"]) > MAX_RUNS:
        raise InputError(f"{folder / INDEX}: it lists more than the limit of {MAX_RUNS:,} runs")
    waived = index.get("waived_when_idle", [OWN_LOSS])
    common = (
        *(folder, index["title"], index["axes"], index["case_axes"], index["figures"]),
        [Condition(figure, sign, limit, figure in waived) for figure, sign, limit in index["require"]],
        index["minimise"],
        [
            PointResult(
                point["labels"], *([*map(replication, point.get(part, []))] for part in ("runs", "fresh"))
            )
            for point in index["points"]
        ],
    )
    later = {name: index[name] for name in ("seeds", "ordered", "space", "was_interrupted") if name in index}
    if "capacities" not in index:
        return Sweep(*common, **later)
    capacities = {int(number): Capacity.stored(entry) for number, entry in index["capacities"].items()}
    return Sizing(*common, **later, capacities=capacities)


def load(folder: StrPath) -> Run | Sweep:
    """The results in a folder that `obusim run`, `sweep` or `size` wrote."""
    folder = Path(folder)
    is_run, is_sweep = (folder / SUMMARY).exists(), (folder / INDEX).exists()
    if is_run and is_sweep:
        raise InputError(f"{folder}: it holds both a run ({SUMMARY}) and a sweep ({INDEX}); move one away")
    if is_run:
        return Run(folder)
    if not is_sweep:
        cause = "it holds no results" if folder.is_dir() else "no such folder"
        raise InputError(f"{folder}: {cause}; give the --out folder of a run or of a sweep that has ended")
    try:
        return _stored_sweep(folder, read_index(folder))
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(f"{folder / INDEX}: it is damaged; delete it and run the sweep again") from None
