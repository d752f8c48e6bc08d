"""A sweep's figures along one axis, with their intervals, and their paired differences."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ..figures import is_share, scale_of, title_of, unit_of
from ..files import Cell, cell_text
from ..intervals import Interval, paired_difference, range_of
from ..records import PointResult, described
from ..results import Sweep
from .page import VIEW_JOINT
from .plots import (
    COLOURS,
    GREY,
    Axis,
    Plot,
    Values,
    axis,
    error_bars,
    fitting_axis,
    is_wide,
    label,
    plain,
    titled,
)

MAX_VIEWS = 256
_MAX_TICKS = 14
# A legend that names two axes is soon too long to read.
_MAX_MIXED_LINES = 4

Lines = Mapping[str, Sequence[PointResult]]


def scaled(intervals: Sequence[Interval], figure: str) -> list[Values]:
    """The means, the lows and the highs, in the unit that is shown."""
    rows = [(interval.mean, interval.low, interval.high) for interval in intervals]
    return [
        [None if v is None else v * scale_of(figure) for v in column] for column in zip(*rows, strict=True)
    ]


def _are_numbers(cells: Sequence[Cell]) -> bool:
    return all(isinstance(cell, int | float) and not isinstance(cell, bool) for cell in cells)


def _name(point: PointResult, axes: Sequence[str]) -> str:
    if len(axes) == 1 and isinstance(word := point.labels[axes[0]], str):
        return word
    return described({name: point.labels[name] for name in axes})


class Curves:
    """The longest axis of numbers runs along x. The others give colours while those last, and then views."""

    def __init__(self, sweep: Sweep) -> None:
        values = {name: sweep.values_of(name) for name in sweep.axes}
        self._x = max(values, key=lambda n: (len(values[n]) > 1, _are_numbers(values[n]), len(values[n])))
        self._x_values = values.pop(self._x)
        self._is_numeric = _are_numbers(self._x_values)
        coloured: list[str] = []
        viewed: list[str] = []
        lines = 1
        for name, cells in values.items():
            if len(cells) == 1:
                continue
            if lines * len(cells) > (_MAX_MIXED_LINES if coloured else len(COLOURS)):
                viewed.append(name)
            else:
                lines *= len(cells)
                coloured.append(name)
        self.views: dict[str, dict[str, list[PointResult]]] = defaultdict(lambda: defaultdict(list))
        self.is_cut = math.prod(len(values[name]) for name in viewed) > MAX_VIEWS
        for point in sweep.points:
            # As a browser would change the blanks in a menu's value.
            parts = [" ".join(cell_text(cell).split()) for cell in point.labels_on(viewed)]
            view = _name(point, viewed) if self.is_cut else VIEW_JOINT.join(parts)
            if view in self.views or len(self.views) < MAX_VIEWS:
                self.views[view][_name(point, coloured)].append(point)
        self.menus = {name: [" ".join(cell_text(cell).split()) for cell in values[name]] for name in viewed}
        if self.is_cut:
            self.menus = {"Show": list(self.views)}

    def means(self, figure: str) -> dict[str, Plot]:
        plots = {}
        for view, lines in self.views.items():
            plot = plots[view] = self._plot(title_of(figure), figure, lines, partial(range_of, figure=figure))
            plot.y = fitting_axis(titled(figure), [] if is_share(figure) else plot.values("y"))
        return plots

    def differences(self, figure: str) -> dict[str, Plot]:
        return {view: self._differences(figure, lines) for view, lines in self.views.items()}

    def _differences(self, figure: str, lines: Lines) -> Plot:
        """Of each line from the first, or with only one line, of each point from the first."""
        name, first = next(iter(lines.items()))
        baselines = {point.labels[self._x]: point if len(lines) > 1 else first[0] for point in first}
        plot = self._plot(
            f"{title_of(figure)}, against {name if len(lines) > 1 else _name(first[0], [self._x])}",
            figure,
            lines,
            lambda point: paired_difference(point, baselines[point.labels[self._x]], figure),
        )
        unit = "percentage points" if is_share(figure) else unit_of(figure).symbol
        plot.y = axis(f"Difference ({unit})" if unit else "Difference", zeroline=True, zerolinecolor=GREY)
        return plot

    def _plot(
        self, title: str, figure: str, lines: Lines, measure: Callable[[PointResult], Interval]
    ) -> Plot:
        plot = Plot(title, self._x_axis(), {})
        for style, (name, points) in enumerate(lines.items()):
            if self._is_numeric:
                points = sorted(points, key=lambda point: float(point.labels[self._x] or 0))
            means, lows, highs = scaled([measure(point) for point in points], figure)
            bars = error_bars(means, lows, highs)
            kind = {"mode": "lines+markers"} if self._is_numeric else {"type": "bar"}
            places = [self._place(point.labels[self._x]) for point in points]
            plot.add(name, places, means, style, error_y=bars, **kind)
        return plot

    def _place(self, value: Cell) -> float | str:
        return float(value or 0) * scale_of(self._x) if self._is_numeric else plain(cell_text(value))

    def _x_axis(self) -> Axis:
        places = [self._place(value) for value in self._x_values]
        if not self._is_numeric:
            names = [label(cell_text(value)) for value in self._x_values]
            return axis(title_of(self._x), type="category", tickvals=places, ticktext=names)
        numbers = [float(place) for place in places]
        if not is_wide(numbers):
            is_short = all(n.is_integer() for n in numbers) and max(numbers) - min(numbers) < _MAX_TICKS
            return axis(titled(self._x), **({"dtick": 1} if is_short else {}))
        ticks = {"tickvals": numbers, "ticktext": [f"{number:,g}" for number in numbers]}
        return fitting_axis(titled(self._x), numbers) | (ticks if len(numbers) <= _MAX_TICKS else {})
