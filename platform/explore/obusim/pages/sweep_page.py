"""The report of a sweep or a sizing."""

from collections.abc import Sequence

from ..caveats import assumptions_of, findings_of, warnings_of
from ..figures import AREA
from ..findings import design_name, requirement_text, smallest_of, sweep_verdict
from ..records import PointResult, described
from ..results import Sizing, Sweep
from . import sizing_sections
from .cells import TABLE_NOTE, figure_cell, label_cells
from .curves import MAX_VIEWS, Curves
from .fronts import front_plots
from .page import Page, TableCell
from .plots import titled
from .rows import MAX_ROWS, area_plot, effect_plot

_MAX_WARNINGS = 50
_MANY_AXES = 3


def _add_caveats(page: Page, sweep: Sweep, points: Sequence[PointResult], whose: str) -> None:
    page.section(
        "Warnings and assumptions", f"Warnings are those of all runs, and findings those of {whose}."
    )
    caveats = [("warning", warning) for warning in warnings_of(sweep)[:_MAX_WARNINGS]]
    caveats += [("finding", finding) for finding in findings_of(points)]
    if caveats:
        rows = [
            [
                TableCell(kind),
                TableCell(c.text, style="prose"),
                TableCell(f"{c.runs:,}", c.runs),
                TableCell(c.where, style="prose"),
            ]
            for kind, c in caveats
        ]
        page.table(["Kind", "What", "Runs", "First in"], rows)
    if assumptions := assumptions_of(sweep):
        page.items(assumptions)


def _add_points(page: Page, sweep: Sweep, figures: Sequence[str]) -> None:
    page.section("Points", TABLE_NOTE)
    page.table(
        [*sweep.axes, *map(titled, figures)],
        [[*label_cells(p, sweep.axes), *(figure_cell(p, name) for name in figures)] for p in sweep.points],
    )


def _add_areas(page: Page, sweep: Sweep) -> None:
    """Of all designs, or if they are many, of the least of each kind."""
    known = [design for design in sweep.ranking.designs if design.area_unit]
    known.sort(key=lambda design: -(design.point.fixed_number(AREA) or 0))
    designs = {design_name(sweep, design): design for design in known}
    title = "Area of each design"
    if len(designs) > MAX_ROWS:
        designs = {design_name(sweep, d): d for d in {sweep.kind_of(d): d for d in known}.values()}
        title = "Area of the least design of each kind"
    if len({d.area_unit for d in known}) == 1 and len({d.point.constant(AREA) for d in designs.values()}) > 1:
        page.section(
            "Area", "Bars run from the low to the high estimate. Where two overlap, their order is open."
        )
        page.plot("area", area_plot(title, designs))


def _add_front(page: Page, sweep: Sweep) -> None:
    if plots := front_plots(sweep):
        page.section(
            "Pareto front",
            f"Of the designs with {requirement_text(sweep)}, those that no other beats in "
            f"{' and '.join(sweep.objectives)} under the same load.",
        )
        page.menu("front", {"Show": list(next(iter(plots.values())))})
        for name, views in plots.items():
            page.plot(name, views, "front")


def _add_effects(page: Page, sweep: Sweep, figures: Sequence[str]) -> None:
    axes = [axis for axis in sweep.axes if len(sweep.values_of(axis)) > 1]
    if len(axes) >= _MANY_AXES and figures:
        page.section(
            "Which axes matter",
            "A dot is the mean of all points with one value of the axis. The two ends bear their values.",
        )
        for figure in figures:
            page.plot(f"effects {figure}", effect_plot(sweep, axes, figure))


def _add_curves(page: Page, sweep: Sweep, figures: Sequence[str]) -> None:
    if not sweep.axes or not figures:
        return
    _add_effects(page, sweep, figures)
    curves = Curves(sweep)
    note = "Bars are 95% confidence intervals." if sweep.seed_count > 1 else "One seed gives no intervals."
    page.section("Curves", note + f" The menu has the first {MAX_VIEWS} views." * curves.is_cut)
    page.menu("curves", curves.menus)
    for figure in figures:
        page.plot(figure, curves.means(figure), "curves")
    if len(sweep.points) > 1:
        page.section("Paired differences", "Each difference is taken seed by seed, so shared luck cancels.")
        page.menu("differences", curves.menus)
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
        for run in (*point.runs, *point.fresh)
        if run.status == "failed"
    ]
    if rows:
        page.section("Failed runs")
        page.table(["Point", "Seed", "Error"], rows)


def sweep_page(sweep: Sweep) -> Page:
    axes = [axis if sweep.space else f"{axis} ({len(sweep.values_of(axis))})" for axis in sweep.axes]
    page = Page(sweep.title, " \N{MULTIPLICATION SIGN} ".join(axes))
    page.origin(next((sweep.run(run.key).version for run in sweep.replications if run.figures), None))
    figures = [name for name in sweep.figures if any(point.numbers(name) for point in sweep.points)]
    # The points of a search lie too far apart for curves.
    curved = [] if sweep.space else figures
    if isinstance(sweep, Sizing) and sweep.is_whole:
        sizing_sections.add_verdict(page, sweep)
        chosen = [design.point for design in smallest_of(sweep)]
        _add_caveats(
            page, sweep, chosen or sweep.points, "the smallest designs" if chosen else "all runs too"
        )
        sizing_sections.add_rivals(page, sweep)
        sizing_sections.add_steps(page, sweep)
        sizing_sections.add_capacities(page, sweep)
        if not sweep.space and len(sweep.points) > 1:
            _add_front(page, sweep)
        sizing_sections.add_designs(page, sweep)
        _add_curves(page, sweep, curved)
    else:
        page.verdict(sweep_verdict(sweep), "" if all(run.figures for run in sweep.replications) else "bad")
        _add_caveats(page, sweep, sweep.points, "all runs too")
        _add_curves(page, sweep, curved)
        _add_areas(page, sweep)
        _add_front(page, sweep)
        _add_points(page, sweep, figures)
    _add_failures(page, sweep)
    return page
