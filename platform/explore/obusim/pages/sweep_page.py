"""The report of a sweep or a sizing."""

from collections.abc import Sequence

from ..figures import AREA, MEMORY, rounded, scale_of
from ..files import cell_text
from ..findings import design_heading, design_text, requirement_text, sizing_verdict, sweep_verdict
from ..intervals import interval_of
from ..ranking import Design
from ..records import PointResult, described
from ..results import Sizing, Sweep
from .curves import MAX_VIEWS, Curves
from .fronts import front_plots
from .page import Page, TableCell
from .plots import titled

_MAX_NOTES = 8
_ABSENT = TableCell("\N{EN DASH}", style="absent")
_TABLE_NOTE = "Means, with their 95% confidence intervals. Select a heading to sort."


def _label_cells(point: PointResult) -> list[TableCell]:
    return [
        TableCell(cell_text(value), None if isinstance(value, str | bool) else value)
        for value in point.labels.values()
    ]


def _figure_cell(point: PointResult, figure: str) -> TableCell:
    interval, scale = interval_of(point, figure), scale_of(figure)
    if interval.mean is None:
        return _ABSENT
    span = ""
    if interval.low is not None and interval.high is not None and interval.low < interval.high:
        span = f"({rounded(interval.low * scale)}\N{EN DASH}{rounded(interval.high * scale)})"
    return TableCell(rounded(interval.mean * scale), interval.mean, span)


def _add_points(page: Page, sweep: Sweep, figures: Sequence[str]) -> None:
    page.section("Points", _TABLE_NOTE)
    page.table(
        [*sweep.axes, *map(titled, figures)],
        [[*_label_cells(point), *(_figure_cell(point, name) for name in figures)] for point in sweep.points],
    )


def _design_row(sizing: Sizing, design: Design, figures: Sequence[str]) -> list[TableCell]:
    verdict, point = design.verdict, design.point
    rank = "smallest" if design.is_smallest else "on the front" if design.on_front else "meets"
    headroom = "" if verdict.headroom is None else f"headroom {verdict.headroom:.0%}"
    capacity = sizing.capacities.get(design.number)
    most = _ABSENT
    if capacity:
        most = TableCell(f"{capacity.most:.0%}" if capacity.is_share else f"{capacity.most:,}", capacity.most)
    return [
        *_label_cells(point),
        TableCell(rank, style="good") if verdict.meets else TableCell("misses", style="bad"),
        _figure_cell(point, AREA)._replace(aside=design.area_unit),
        *(_figure_cell(point, name) for name in figures),
        *[most] * bool(sizing.capacities),
        TableCell("; ".join(verdict.reasons) or headroom, style="prose"),
    ]


def _add_designs(page: Page, sizing: Sizing) -> None:
    page.section("Designs", _TABLE_NOTE)
    figures = [MEMORY, *(n for n in sizing.judged_figures() if any(any(p.numbers(n)) for p in sizing.points))]
    designs = sorted(
        sizing.ranking.designs, key=lambda d: (not d.is_smallest, not d.on_front, not d.verdict.meets)
    )
    loads = {"equipped" if capacity.is_share else "neighbours" for capacity in sizing.capacities.values()}
    most = [f"Most {' or '.join(sorted(loads))}"] * bool(loads)
    page.table(
        [*sizing.axes, "Verdict", "Area", *map(titled, figures), *most, "Headroom, or why it misses"],
        [_design_row(sizing, design, figures) for design in designs],
    )


def _add_front(page: Page, sweep: Sweep) -> None:
    if plots := front_plots(sweep):
        page.section(
            "Pareto front",
            f"Of the designs with {requirement_text(sweep)}, those that no other beats in "
            f"{' and '.join(sweep.objectives)} under the same load. Areas in unlike units are never "
            "compared, and of equal areas the one with less memory is smaller.",
        )
        page.menu("front", list(next(iter(plots.values()))))
        for name, views in plots.items():
            page.plot(name, views, "front")


def _add_curves(page: Page, sweep: Sweep, figures: Sequence[str]) -> None:
    if not sweep.axes or not figures:
        return
    curves = Curves(sweep)
    note = (
        "Bars are 95% confidence intervals."
        if len(sweep.points[0].runs) > 1
        else "One seed gives no intervals."
    )
    page.section(
        "Curves", note + f" The menu has the first {MAX_VIEWS} views." * (len(curves.views) == MAX_VIEWS)
    )
    page.menu("curves", list(curves.views))
    for figure in figures:
        page.plot(figure, curves.means(figure), "curves")
    if len(sweep.points) > 1:
        page.section("Paired differences", "Each difference is taken seed by seed, so shared luck cancels.")
        page.menu("differences", list(curves.views))
        for figure in figures[:2]:
            page.plot(f"difference {figure}", curves.differences(figure), "differences")


def _add_failures(page: Page, sweep: Sweep) -> None:
    rows = [
        [
            TableCell(described(point.labels)),
            TableCell(str(run.seed), run.seed),
            TableCell(run.error, style="prose"),
        ]
        for point in sweep.points
        for run in point.runs
        if run.status == "failed"
    ]
    if rows:
        page.section("Failed runs")
        page.table(["Point", "Seed", "Error"], rows)


def sweep_page(sweep: Sweep) -> Page:
    grid = " \N{MULTIPLICATION SIGN} ".join(f"{axis} ({len(sweep.values_of(axis))})" for axis in sweep.axes)
    page = Page(sweep.title, grid)
    page.origin(next((sweep.run(run.key).version for run in sweep.replications if run.figures), None))
    figures = [name for name in sweep.figures if any(point.numbers(name) for point in sweep.points)]
    if isinstance(sweep, Sizing) and sweep.is_whole:
        smallest = [design for design in sweep.ranking.designs if design.is_smallest][:_MAX_NOTES]
        notes = [f"{design_heading(sweep, design)}: {design_text(sweep, design)}." for design in smallest]
        notes.append(f"Required: {requirement_text(sweep)}. {sweep_verdict(sweep)}")
        page.verdict(sizing_verdict(sweep), "good" if sweep.best else "bad", notes)
        _add_front(page, sweep)
        _add_designs(page, sweep)
        _add_curves(page, sweep, figures)
    else:
        page.verdict(sweep_verdict(sweep), "" if all(run.figures for run in sweep.replications) else "bad")
        _add_curves(page, sweep, figures)
        _add_front(page, sweep)
        _add_points(page, sweep, figures)
    _add_failures(page, sweep)
    return page
