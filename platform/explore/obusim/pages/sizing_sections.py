"""The parts of a report that only a sizing has."""

from collections.abc import Sequence

from ..capacity import load_text
from ..figures import AREA, MEMORY, rounded
from ..files import cell_text
from ..findings import (
    case_name,
    crowded_out,
    design_heading,
    design_name,
    design_sentences,
    headroom_text,
    requirement_text,
    sizing_verdict,
    smallest_of,
    sweep_verdict,
    unanswered,
)
from ..ranking import Design
from ..results import Sizing
from .cells import ABSENT, TABLE_NOTE, figure_cell, label_cells
from .curves import MAX_VIEWS
from .page import Page, TableCell
from .plots import titled
from .rows import area_plot, gain_plot

_MAX_NOTES = 3


def _area_cell(design: Design, common_unit: str) -> TableCell:
    cell = figure_cell(design.point, AREA)
    return cell if common_unit else cell._replace(aside=f"{cell.aside} {design.area_unit}")


def _one_unit(sizing: Sizing) -> str:
    units = {design.area_unit for design in sizing.ranking.designs} - {""}
    return units.pop() if len(units) == 1 else ""


def add_verdict(page: Page, sizing: Sizing) -> None:
    shown = smallest_of(sizing) or (sizing.ranking.designs if len(sizing.points) == 1 else [])
    notes = [f"{design_heading(sizing, d)}: {' '.join(design_sentences(sizing, d))}" for d in shown]
    requirement = f"Required: {requirement_text(sizing)}. {sweep_verdict(sizing)}"
    mood = "good" if sizing.best else "bad"
    page.verdict(sizing_verdict(sizing), mood, [*notes * (len(notes) <= _MAX_NOTES), requirement])
    if sizing.case_axes:
        _add_answers(page, sizing)
    if len(notes) > _MAX_NOTES:
        page.items(notes[:MAX_VIEWS])


def _add_answers(page: Page, sizing: Sizing) -> None:
    page.section("The answer for each load", TABLE_NOTE)
    figures = [
        name for name in sizing.figures if name != AREA and any(p.numbers(name) for p in sizing.points)
    ]
    unit, rows = _one_unit(sizing), []
    designs = sorted([*smallest_of(sizing), *unanswered(sizing)], key=lambda design: design.number)
    has_radio = any(map(crowded_out, designs))
    for design in designs:
        name = design_name(sizing, design)
        why = f"None. With {name}, {'; '.join(design.verdict.reasons)}"
        cells = (
            [TableCell(name, style="prose"), _area_cell(design, unit)]
            if design.is_smallest
            else [TableCell(why, style="prose bad"), ABSENT]
        )
        cells += [figure_cell(design.point, figure) for figure in figures]
        cells += [TableCell(rounded(100 * crowded_out(design)), crowded_out(design))] * has_radio
        rows.append([*label_cells(design.point, sizing.case_axes), *cells])
    headings = [*map(titled, figures), *["Frames crowded out (%)"] * has_radio]
    page.table([*sizing.case_axes, "Design", titled(AREA, unit), *headings], rows)


def add_rivals(page: Page, sizing: Sizing) -> None:
    views = {}
    for design in smallest_of(sizing)[:MAX_VIEWS]:
        rivals = {
            design_name(sizing, d): d for d in sizing.rivals(design) if d.area_unit == design.area_unit != ""
        }
        if len(rivals) > 1:
            case = case_name(sizing, design)
            views[case] = area_plot(
                "The smallest design of each kind" + f", with {case}" * bool(case), rivals
            )
    if views:
        page.section(
            "Area", "Bars run from the low to the high estimate. Where two overlap, their order is open."
        )
        page.menu("area", {"Show": list(views)})
        page.plot("area", views, "area")


def _why_not_chosen(smaller: Design) -> str:
    return "it holds, but " + ("saves no area" if smaller.verdict.meets else "not on all seeds together")


def add_steps(page: Page, sizing: Sizing) -> None:
    unit = _one_unit(sizing)
    rows = [
        [
            *label_cells(design.point, sizing.case_axes),
            TableCell(f"{axis} = {cell_text(smaller.point.labels[axis])}"),
            _area_cell(smaller, unit),
            TableCell("; ".join(smaller.fresh.reasons) or _why_not_chosen(smaller), style="prose"),
        ]
        for design in smallest_of(sizing)[:MAX_VIEWS]
        for axis, smaller in sizing.one_step_smaller(design).items()
        if smaller.fresh.is_decided
    ]
    if rows:
        page.section("One step smaller", "Each of these ran on seeds that had no part in the search.")
        page.table([*sizing.case_axes, "Change", titled(AREA, unit), "On fresh seeds"], rows)


def add_capacities(page: Page, sizing: Sizing) -> None:
    measured = [(d, c) for d in sizing.ranking.designs if (c := sizing.capacities.get(d.number))]
    if not measured:
        return
    page.section(
        "Capacity",
        "The load was raised until the requirement failed. Headroom runs from the highest load at which the "
        "requirement is proven to the lowest at which it is refuted.",
    )
    rows = []
    for design, capacity in measured:
        saturation = capacity.saturation and capacity.saturation.mean
        rows.append(
            [
                TableCell(design_heading(sizing, design), style="prose"),
                TableCell(load_text(capacity.key, capacity.most), capacity.most),
                *(
                    TableCell(rounded(rate), rate) if rate else ABSENT
                    for rate in (capacity.per_s, saturation)
                ),
                TableCell(headroom_text(capacity), capacity.headroom[0]),
                TableCell(capacity.bottleneck or ""),
                TableCell(capacity.limited_by, style="prose"),
            ]
        )
    rates = ["Offered there (1/s)", "Verified in overload (1/s)"]
    page.table(["Design", "Sustains", *rates, "Headroom", "Bottleneck", "What ends it"], rows)
    if views := {design_heading(sizing, d): gain_plot(c) for d, c in measured[:MAX_VIEWS] if c.gains}:
        page.menu("gains", {"Show": list(views)})
        page.plot("gains", views, "gains")


def _design_row(sizing: Sizing, design: Design, figures: Sequence[str], area: TableCell) -> list[TableCell]:
    verdict, point = design.verdict, design.point
    rank = "smallest" if design.is_smallest else "on the front" if design.on_front else "meets"
    margin = "" if verdict.headroom is None else f"{verdict.headroom:.0%} from the nearest limit"
    if not verdict.is_decided:
        judged, margin = TableCell("open"), "the first seed did not rule it out"
    else:
        judged = TableCell(rank, style="good") if verdict.meets else TableCell("misses", style="bad")
    return [
        *label_cells(point, sizing.axes),
        judged,
        area,
        *(figure_cell(point, name) for name in figures),
        TableCell("; ".join(verdict.reasons) or margin, style="prose"),
    ]


def add_designs(page: Page, sizing: Sizing) -> None:
    page.section("Designs that were tried" if sizing.space else "Designs", TABLE_NOTE)
    unit = _one_unit(sizing)
    figures = [MEMORY, *(n for n in sizing.judged_figures() if any(any(p.numbers(n)) for p in sizing.points))]
    designs = sorted(
        sizing.ranking.designs,
        key=lambda d: (not d.is_smallest, not d.on_front, not d.verdict.meets, not d.verdict.is_decided),
    )
    page.table(
        [*sizing.axes, "Verdict", titled(AREA, unit), *map(titled, figures), "Margin, or why it misses"],
        [_design_row(sizing, design, figures, _area_cell(design, unit)) for design in designs],
    )
