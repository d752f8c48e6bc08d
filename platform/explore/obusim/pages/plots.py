"""Plotly figures in one style, as the plain data that plotly.js draws."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from ..figures import title_of, unit_of

# After Okabe and Ito, whose colours stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1f2933", "#8c6d31")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star", "hexagon")
GREY = "#9aa5b1"

_MAX_LABEL = 90
_MAX_Y_TITLE = 34
_WIDE_RATIO = 30

Axis = dict[str, Any]
Values = Sequence[float | None]


def plain(text: str) -> str:
    """Plotly reads tags, links included, in every label."""
    return escape(text, quote=False)


def label(text: str) -> str:
    return plain(text if len(text) <= _MAX_LABEL else text[: _MAX_LABEL - 1] + "…")


def titled(name: str, unit: str | None = None) -> str:
    unit = unit_of(name).symbol if unit is None else unit
    return f"{title_of(name)} ({unit})" if unit else title_of(name)


def is_wide(values: Iterable[float | None]) -> bool:
    """Whether the values ask for a logarithmic axis."""
    known = [value for value in values if value is not None]
    return bool(known) and min(known) > 0 and max(known) / min(known) >= _WIDE_RATIO


def axis(title: str, **options: Any) -> Axis:
    return {
        "title": {"text": plain(title), "standoff": 10, "font": {"size": 13}},
        "automargin": True,
        "gridcolor": "#e9edf0",
        "linecolor": "#c3cbd3",
        "zeroline": False,
        "exponentformat": "none",
        "separatethousands": True,
        **options,
    }


def fitting_axis(title: str, values: Values) -> Axis:
    """From zero, or logarithmic if the values span decades."""
    if not is_wide(values):
        return axis(title, rangemode="tozero")
    known = [value for value in values if value]
    low, high = math.log10(min(known)), math.log10(max(known))
    steps = (1,) if high - low > 3.5 else (1, 2, 5)
    ticks = [float(f"{s}e{e}") for e in range(math.floor(low) - 1, math.ceil(high) + 1) for s in steps]
    margin = 0.05 * (high - low)
    texts = [f"{tick:,.12g}" for tick in ticks]
    return axis(title, type="log", range=[low - margin, high + margin], tickvals=ticks, ticktext=texts)


def error_bars(means: Values, lows: Values, highs: Values) -> dict[str, Any]:
    def distances(ends: Values) -> list[float]:
        return [0 if m is None or end is None else abs(end - m) for m, end in zip(means, ends, strict=True)]

    return {"array": distances(highs), "arrayminus": distances(lows), "thickness": 1.2, "width": 3}


def row_axis(names: Sequence[str]) -> Axis:
    """Rows count from 0 at the top. Two may have the same name."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name) + " " for name in names]}
    return axis("", range=[len(names) - 0.4, -0.6], **ticks)


@dataclass
class Plot:
    title: str
    x: Axis
    y: Axis
    traces: list[dict[str, Any]] = field(default_factory=list)
    shapes: list[dict[str, Any]] = field(default_factory=list)
    rows: int = 0
    """Of a plot with a long name in each row. It gets the page's width, and the height that they need."""

    def add(
        self, name: str, x: Sequence[object], y: Sequence[object], style: int = 0, **options: Any
    ) -> None:
        colour = COLOURS[style % len(COLOURS)]
        marker = {"color": colour}
        if options.get("type") != "bar":
            marker["symbol"] = SYMBOLS[style % len(SYMBOLS)]
            options = {"mode": "lines", **options, "line": {"color": colour, **options.get("line", {})}}
        options["marker"] = marker | options.get("marker", {})
        self.traces.append(
            {"name": label(name), "x": list(x), "y": list(y), "showlegend": bool(name), **options}
        )

    def values(self, direction: str) -> Values:
        return [value for trace in self.traces for value in trace[direction]]

    def mark(self, direction: str, value: float, text: str) -> None:
        """A dashed line across the plot, where the axis `direction` has `value`."""
        across = "y" if direction == "x" else "x"
        if value > 0:
            place = {"xanchor": "center" if direction == "x" else "right", "yanchor": "bottom"}
            font = {"size": 11, "color": "#56626e"}
            self.shapes.append(
                {"type": "line", f"{direction}0": value, f"{direction}1": value}
                | {f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1}
                | {"line": {"color": "#56626e", "dash": "dash", "width": 1}}
                | {
                    "label": {"text": plain(text), "textposition": "end", "textangle": 0, "font": font}
                    | place
                }
            )

    def figure(self) -> dict[str, Any]:
        lines = textwrap.wrap(self.y["title"]["text"], _MAX_Y_TITLE, break_long_words=False)
        layout = {
            "title": {"text": f"<b>{plain(self.title)}</b>", "font": {"size": 14}, "x": 0.02, "y": 0.96},
            "font": {"family": "system-ui, Segoe UI, Helvetica, Arial, sans-serif", "color": "#1f2933"},
            "margin": {"l": 64, "r": 20, "t": 52, "b": 52},
            "xaxis": self.x,
            "yaxis": self.y | {"title": self.y["title"] | {"text": "<br>".join(lines)}},
            "shapes": self.shapes,
            "showlegend": any(trace["showlegend"] for trace in self.traces),
            "legend": {"orientation": "h", "x": 0, "y": -0.22, "yanchor": "top", "traceorder": "normal"},
            "hoverlabel": {"namelength": -1},
        }
        return {"data": self.traces, "layout": layout}
