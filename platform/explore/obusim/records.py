"""What is known of each point of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .figures import STOPPED_BY, Figures, number_in
from .files import Cell, cell_text

Labels = Mapping[str, Cell]


def described(labels: Labels) -> str:
    return ", ".join(
        f"{axis} = {cell_text(label)}" if "." in axis and not axis.startswith("config.") else cell_text(label)
        for axis, label in labels.items()
    )


@dataclass(frozen=True)
class Replication:
    seed: int
    key: str
    figures: Figures | None
    error: str = ""

    @property
    def stopped_by(self) -> str:
        """The figure whose limit was out of reach when the run was cut short."""
        return str((self.figures or {}).get(STOPPED_BY) or "")

    @property
    def status(self) -> str:
        if self.figures is None:
            return "failed" if self.error else "interrupted"
        return "stopped" if self.stopped_by else "ok"

    def number(self, name: str) -> float | None:
        return number_in(self.figures or {}, name)


@dataclass(frozen=True)
class PointResult:
    labels: Labels
    runs: Sequence[Replication]
    """On the spec's seeds. A search makes only the first ones, as far as it needs them."""
    fresh: Sequence[Replication] = ()
    """On other seeds, to confirm what the search has chosen."""

    def numbers(self, name: str) -> list[float]:
        """From the replications that ran to their end and have the figure."""
        return [value for run in self.runs if not run.stopped_by and (value := run.number(name)) is not None]

    def constant(self, name: str) -> Cell:
        """A figure that no seed changes, such as the area."""
        return next((run.figures.get(name) for run in (*self.runs, *self.fresh) if run.figures), None)

    def fixed_number(self, name: str) -> float | None:
        return number_in({name: self.constant(name)}, name)

    def labels_on(self, axes: Sequence[str]) -> tuple[Cell, ...]:
        return tuple(self.labels[axis] for axis in axes)
