"""The cells of a sweep's tables."""

from collections.abc import Sequence

from ..figures import rounded, scale_of
from ..files import cell_text
from ..intervals import range_of
from ..records import PointResult
from .page import TableCell

ABSENT = TableCell("\N{EN DASH}", style="absent")
TABLE_NOTE = "Means, with their 95% confidence intervals; an area has its range. Select a heading to sort."


def label_cells(point: PointResult, axes: Sequence[str]) -> list[TableCell]:
    return [
        TableCell(cell_text(value), None if isinstance(value, str | bool) else value)
        for value in point.labels_on(axes)
    ]


def figure_cell(point: PointResult, figure: str) -> TableCell:
    interval, scale = range_of(point, figure), scale_of(figure)
    if interval.mean is None:
        return ABSENT
    span = ""
    if interval.low is not None and interval.high is not None and interval.low < interval.high:
        span = f"({rounded(interval.low * scale)}\N{EN DASH}{rounded(interval.high * scale)})"
    return TableCell(rounded(interval.mean * scale), interval.mean, span)
