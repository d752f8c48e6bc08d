"""The Pareto front, in a plot for each unit of area and each further objective."""

from collections.abc import Sequence
from typing import Any

from ..figures import AREA, LATENCY, MEMORY, scale_of, title_of
from ..findings import area_text, case_name
from ..intervals import interval_of, range_of
from ..ranking import Design
from ..records import described
from ..results import Sizing, Sweep
from .curves import MAX_VIEWS, scaled
from .plots import COLOURS, GREY, Plot, error_bars, fitting_axis, plain, titled

_MAX_COLOURED_CASES = len(COLOURS) // 2


def _front_plot(sweep: Sweep, designs: Sequence[Design], x: str, y: str, unit: str) -> Plot:
    plot = Plot(title_of(y) + f", for designs in {unit}" * bool(unit), {}, {})

    def add(name: str, chosen: Sequence[Design], style: int, has_bars: bool, **marker: Any) -> None:
        if chosen:
            xs = scaled([range_of(design.point, x) for design in chosen], x)[0]
            ys = scaled([interval_of(design.point, y) for design in chosen], y)
            texts = [[described(d.point.labels), area_text(d), *d.verdict.reasons] for d in chosen]
            hover = ["<br>".join(map(plain, lines)) for lines in texts]
            bars = error_bars(*ys) | {"visible": has_bars}
            # No line joins them: a front over more than two objectives is no staircase in two.
            plot.add(name, xs, ys[0], style, mode="markers", hovertext=hover, error_y=bars, marker=marker)

    missing = [design for design in designs if design.verdict.reasons]
    add("misses the requirement", missing, 0, False, color=GREY, symbol="x", size=6)
    cases = list(dict.fromkeys(case_name(sweep, design) for design in designs))
    for style, case in enumerate(cases):
        meeting = [design for design in designs if design.verdict.meets and case_name(sweep, design) == case]
        beaten = [design for design in meeting if not design.on_front]
        add("off the front" if len(cases) == 1 else "", beaten, style, False, symbol="circle-open", size=7)
        front = [design for design in meeting if design.on_front]
        add(case if len(cases) > 1 else "on the front", front, style, True, size=9)
    if isinstance(sweep, Sizing):
        best = [design for design in designs if design is sweep.ranking.best]
        add("best.toml", best, 6, False, symbol="circle-open", size=20, line={"width": 2})
    plot.x = fitting_axis(titled(x, unit if x == AREA else None), plot.values("x"))
    limits = [condition.limit * scale_of(y) for condition in sweep.conditions if condition.figure == y]
    # With room for the limit's label.
    plot.y = fitting_axis(titled(y), [*plot.values("y"), *(1.15 * limit for limit in limits), *limits])
    for limit in limits:
        plot.mark("y", limit, "limit")
    return plot


def front_plots(sweep: Sweep) -> dict[str, dict[str, Plot]]:
    """A few loads become colours, and many become views."""
    objectives = sorted(sweep.objectives, key=lambda name: name != AREA)
    if len(objectives) == 1:
        objectives = [AREA, LATENCY if objectives[0] == AREA else objectives[0]]
    x, *others = objectives
    cases = list(dict.fromkeys(case_name(sweep, design) for design in sweep.ranking.designs))[:MAX_VIEWS]
    has_views = len(cases) > _MAX_COLOURED_CASES
    plots = {}
    for y in others:
        groups: dict[str, dict[str, list[Design]]] = {}
        for design in sweep.ranking.designs:
            if (
                (case := case_name(sweep, design)) in cases
                and design.point.numbers(x)
                and design.point.numbers(y)
            ):
                unit = design.area_unit if x == AREA else ""
                if unit not in groups:
                    groups[unit] = {view: [] for view in (cases if has_views else [""])}
                groups[unit][case if has_views else ""].append(design)
        for unit, views in groups.items():
            points = [design.point for designs in views.values() for design in designs]
            areas, memories = ({point.constant(name) for point in points} for name in (AREA, MEMORY))
            along = MEMORY if x == AREA and len(areas) == 1 and len(memories) > 1 else x
            plots[f"front {y} {unit}".strip()] = {
                view: _front_plot(sweep, designs, along, y, unit) for view, designs in views.items()
            }
    return plots
