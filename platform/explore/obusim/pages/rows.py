"""Plots with a row for each design, block or axis."""

import statistics
from collections.abc import Mapping, Sequence

from ..capacity import Capacity
from ..figures import AREA, rounded, scale_of, title_of
from ..files import Cell, cell_text
from ..findings import gain_text
from ..intervals import range_of
from ..ranking import Design
from ..results import Sweep
from .curves import scaled
from .plots import COLOURS, GREY, Plot, axis, error_bars, fitting_axis, label, plain, row_axis, titled

MAX_ROWS = 24


def area_plot(title: str, designs: Mapping[str, Design]) -> Plot:
    """The smallest first. The areas must be known, and in one unit."""
    ranked = sorted(designs.items(), key=lambda item: item[1].point.fixed_number(AREA) or 0)[:MAX_ROWS]
    areas, lows, highs = scaled([range_of(design.point, AREA) for _, design in ranked], AREA)
    unit = ranked[0][1].area_unit if ranked else ""
    plot = Plot(
        title,
        fitting_axis(titled(AREA, unit), [*areas, *lows, *highs]),
        row_axis([name for name, _ in ranked]),
    )
    plot.rows = len(ranked)
    texts = [rounded(area or 0) for area in areas]
    bars = error_bars(areas, lows, highs)
    plot.add(
        "",
        areas,
        range(len(ranked)),
        mode="markers+text",
        text=texts,
        textposition="top center",
        error_x=bars,
        marker={"size": 8},
        textfont={"size": 11},
        cliponaxis=False,
    )
    return plot


def gain_plot(capacity: Capacity) -> Plot:
    gains = sorted(capacity.gains.items(), key=lambda item: -item[1].low)
    most = max(100 * (gain.high or gain.low) for _, gain in gains)
    plot = Plot(
        "What doubling one block adds to the capacity",
        axis("More load sustained (%)", range=[0, 1.2 * most + 2]),
        row_axis([f"{block} ({gain.change})" for block, gain in gains]),
    )
    plot.rows = len(gains)
    plot.add(
        "",
        [100 * gain.low for _, gain in gains],
        range(len(gains)),
        type="bar",
        orientation="h",
        text=[gain_text(gain) for _, gain in gains],
        textposition="outside",
        marker={"color": [COLOURS[block == capacity.bottleneck] for block, _ in gains]},
    )
    return plot


def effect_plot(sweep: Sweep, axes: Sequence[str], figure: str) -> Plot:
    """For each value of each axis, the figure's mean over all the other axes."""
    means = [(point, statistics.fmean(n)) for point in sweep.points if (n := point.numbers(figure))]
    effects: dict[str, dict[Cell, float]] = {}
    for name in axes:
        groups: dict[Cell, list[float]] = {}
        for point, mean in means:
            groups.setdefault(point.labels[name], []).append(mean * scale_of(figure))
        effects[name] = {value: statistics.fmean(group) for value, group in groups.items()}
    names = sorted(axes, key=lambda name: min(effects[name].values()) - max(effects[name].values()))
    plot = Plot(title_of(figure), axis(titled(figure)), row_axis(names))
    for row, name in enumerate(names):
        values = sorted(effects[name], key=effects[name].__getitem__)
        places = [effects[name][value] for value in values]
        # Only the ends are named, since the rest would run into each other.
        texts = [label(cell_text(v)) if v in (values[0], values[-1]) else "" for v in values]
        plot.add(
            "",
            places,
            [row] * len(values),
            mode="lines+markers+text",
            text=texts,
            textposition=["top left", *["top right"] * (len(values) - 1)],
            hovertext=[plain(f"{name} = {cell_text(value)}") for value in values],
            line={"color": GREY},
            cliponaxis=False,
        )
    return plot
