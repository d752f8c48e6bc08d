"""A sweep's or a sizing's outcome in words, for the terminal and the report."""

from collections import Counter

from .figures import AREA, LATENCY, LOSS, MEMORY, quantity, rounded
from .intervals import interval_of
from .ranking import Design
from .records import described
from .results import Sizing, Sweep


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def requirement_text(sweep: Sweep) -> str:
    return ", ".join(f"{c.figure} {c.comparison} {quantity(c.figure, c.limit)}" for c in sweep.conditions)


def sweep_verdict(sweep: Sweep) -> str:
    statuses = Counter(run.status for run in sweep.replications)
    text = f"{counted(len(sweep.points), 'point')} with {counted(len(sweep.points[0].runs), 'seed')}"
    if statuses["ok"] == statuses.total():
        return f"{text}: every run finished."
    return f"{text}: " + ", ".join(f"{count:,} {status}" for status, count in statuses.items()) + "."


def design_name(sweep: Sweep, design: Design) -> str:
    labels = design.point.labels
    return (
        described({axis: labels[axis] for axis in labels if axis not in sweep.case_axes}) or "the one design"
    )


def case_name(sweep: Sweep, design: Design) -> str:
    return described({axis: design.point.labels[axis] for axis in sweep.case_axes})


def design_heading(sweep: Sweep, design: Design) -> str:
    return f"With {case_name(sweep, design)}: " * bool(sweep.case_axes) + design_name(sweep, design)


def area_text(design: Design) -> str:
    area, bits = (interval_of(design.point, name).mean for name in (AREA, MEMORY))
    logic = "unknown area" if area is None else f"area {rounded(area)} ({design.area_unit})"
    return f"{logic} and {rounded((bits or 0) / 1000)} kbit of memory"


def design_text(sizing: Sizing, design: Design) -> str:
    latency, loss = (quantity(name, interval_of(design.point, name).mean) for name in (LATENCY, LOSS))
    text = "; ".join(design.verdict.reasons) or f"{area_text(design)}; p99 {latency}, loss {loss}"
    capacity = sizing.capacities.get(design.number)
    if capacity and capacity.is_share:
        text += f"; sustains {capacity.most:.0%} of the vehicles equipped"
        text += "" if capacity.limited_by.startswith("with ") else f" ({capacity.limited_by})"
    elif capacity:
        text += f"; sustains {counted(int(capacity.most), 'neighbour')}"
        text += "" if capacity.limited_by.startswith("with ") else f" or more ({capacity.limited_by})"
    return text


def sizing_verdict(sizing: Sizing) -> str:
    if not sizing.is_whole:
        return f"The sizing was interrupted. {sweep_verdict(sizing)}"
    designs, best = sizing.ranking.designs, sizing.ranking.best
    meeting = [design for design in designs if design.verdict.meets]
    if not meeting:
        return "No design meets the requirement."
    text = f"{len(meeting):,} of {counted(len(designs), 'design')} {'meets' if len(meeting) == 1 else 'meet'}"
    if best is None:
        return f"{text} the requirement, but none under every load."
    if len(sizing.case_axes) == len(sizing.axes):
        return "The design meets the requirement" + " under every load" * bool(sizing.case_axes) + "."
    is_split = AREA in sizing.objectives and len({design.area_unit.casefold() for design in meeting}) > 1
    scope = " for every load" * bool(sizing.case_axes) + f" in {best.area_unit}" * is_split
    rank = "smallest" if sizing.objectives[0] == AREA else f"lowest in {sizing.objectives[0]}"
    text += f" the requirement. The {rank}{scope} is {design_name(sizing, best)}."
    return text + " Areas in other units cannot be ranked against it." * is_split
