"""A sweep's or a sizing's outcome in words, for the terminal and the report."""

from collections import Counter

from .capacity import Capacity, Gain, load_text
from .figures import AREA, DESIGN_LOSS, LATENCY, LOSS, MEMORY, congested_share, quantity, rounded
from .intervals import interval_of, range_of
from .ranking import Design, grouped
from .records import described
from .results import Sizing, Sweep

_MAX_RIVALS = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def requirement_text(sweep: Sweep) -> str:
    return ", ".join(f"{c.figure} {c.comparison} {quantity(c.figure, c.limit)}" for c in sweep.conditions)


def sweep_verdict(sweep: Sweep) -> str:
    statuses = Counter(run.status for run in sweep.replications)
    text = f"{counted(len(sweep.points), 'point')} with {counted(sweep.seed_count, 'seed')}"
    if sweep.space:
        text = f"Tried {len(sweep.points):,} of {counted(sweep.space, 'point')}"
        text += f" with {counted(statuses.total(), 'run')}"
    if statuses["ok"] == statuses.total():
        return f"{text}: every run finished."
    words = {"ok": "finished", "stopped": "stopped early"}
    return (
        f"{text}: " + ", ".join(f"{n:,} {words.get(status, status)}" for status, n in statuses.items()) + "."
    )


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
    area = range_of(design.point, AREA)
    memory = f"{rounded((design.point.fixed_number(MEMORY) or 0) / 1000)} kbit of memory"
    if area.mean is None:
        return f"unknown area and {memory}"
    if area.low is None or area.high is None:
        return f"area {rounded(area.mean)} ({design.area_unit}) and {memory}"
    return (
        f"{rounded(area.mean)} {design.area_unit} ({rounded(area.low)} to {rounded(area.high)}) with {memory}"
    )


def gain_text(gain: Gain) -> str:
    if gain.high is None:
        return f"{gain.low:.0%} or more"
    return f"{gain.low:.0%} to {gain.high:.0%}" if gain.low else f"under {max(gain.high, 0.01):.0%}"


def headroom_text(capacity: Capacity) -> str:
    low, high = capacity.headroom
    return "" if low is None else f"{low:.0%} or more" if high is None else f"{low:.0%} to {high:.0%}"


def capacity_text(capacity: Capacity) -> str:
    if not capacity.most:
        return f"It sustains no load: {capacity.limited_by}."
    text = f"It sustains {load_text(capacity.key, capacity.most)}"
    if capacity.per_s is not None and capacity.key != "traffic.rate_hz":
        text += f", or {rounded(capacity.per_s)} messages a second"
    if capacity.is_open:
        text += f", and there the search ends: {capacity.limited_by.removeprefix('the search ends at ')}"
    elif capacity.refuted_at is not None:
        text += f", and surely not {load_text(capacity.key, capacity.refuted_at).split()[0]}"
    text += f". Its headroom is {headroom}." if (headroom := headroom_text(capacity)) else "."
    if (saturation := capacity.saturation) and saturation.mean is not None:
        text += f" Overloaded, it verifies {rounded(saturation.mean)} a second"
        has_ends = saturation.low is not None and saturation.high is not None
        text += f" ({rounded(saturation.low or 0)} to {rounded(saturation.high or 0)})." if has_ends else "."
    return text


def bottleneck_text(capacity: Capacity) -> str:
    if block := capacity.bottleneck:
        gain = capacity.gains[block]
        return f"The bottleneck is {block}: with {gain.change} the load can rise by {gain_text(gain)}."
    return "No block is the bottleneck alone: doubling any one of them gains nothing." * bool(capacity.gains)


def _confirmation_text(sizing: Sizing, design: Design) -> str:
    if not design.fresh.meets:
        return ""
    steps = sizing.one_step_smaller(design)
    text = f"It holds on {counted(len(design.point.fresh), 'fresh seed')}"
    holding = {axis: smaller for axis, smaller in steps.items() if smaller.fresh.meets}
    if close := [design_name(sizing, smaller) for smaller in holding.values() if not smaller.verdict.meets]:
        return f"{text}. A close call: so does {' and '.join(close)}, but not on all seeds together."
    if holding:
        return f"{text}. Less of {' or '.join(holding)} would do too, but saves no area."
    is_tight = steps and all(smaller.fresh.reasons for smaller in steps.values())
    return text + ", and one step smaller on any axis fails there." if is_tight else f"{text}."


def _edge_text(sizing: Sizing, design: Design) -> str:
    labels = design.point.labels
    axes = [axis for axis, values in sizing.ordered.items() if len(values) > 1 and labels[axis] == values[0]]
    return f"No less was offered of {', '.join(axes)}." * bool(axes)


def _overlap_text(sizing: Sizing, design: Design) -> str:
    rivals = [rival for rival in sizing.rivals(design) if rival is not design and design.overlaps(rival)]
    names = [f"{design_name(sizing, r)} ({rounded(r.point.fixed_number(AREA) or 0)})" for r in rivals]
    more = f" and {len(names) - _MAX_RIVALS} more" * (len(names) > _MAX_RIVALS)
    text = f"Its area range overlaps that of {'; '.join(names[:_MAX_RIVALS])}{more}"
    return f"{text}, so the estimates leave the order open." * bool(names)


def crowded_out(design: Design) -> float:
    """The share of the frames within reach that the channel lost to other frames."""
    shares = [congested_share(run.figures) for run in design.point.runs if run.figures]
    return sum(shares) / max(len(shares), 1)


def smallest_of(sizing: Sizing) -> list[Design]:
    return [design for design in sizing.ranking.designs if design.is_smallest]


def unanswered(sizing: Sizing) -> list[Design]:
    """For each load that no design meets, the last design that was tried."""
    return [
        next((design for design in reversed(case) if design.verdict.reasons), case[-1])
        for case in grouped(sizing.ranking.designs, sizing.ranking.case_of)
        if not any(design.is_smallest for design in case)
    ]


def design_sentences(sizing: Sizing, design: Design) -> list[str]:
    """The first is its verdict."""
    loss = DESIGN_LOSS if design.point.numbers(DESIGN_LOSS) else LOSS
    latency, lost = (quantity(name, interval_of(design.point, name).mean) for name in (LATENCY, loss))
    figures = f"{area_text(design)}; p99 {latency}, {'design loss' if loss == DESIGN_LOSS else 'loss'} {lost}"
    sentences = [("; ".join(design.verdict.reasons) or figures) + "."]
    if design.is_smallest and sizing.ranking.is_by_area:
        sentences += [text(sizing, design) for text in (_confirmation_text, _edge_text, _overlap_text)]
    if capacity := sizing.capacities.get(design.number):
        sentences += [capacity_text(capacity), bottleneck_text(capacity)]
    return [sentence for sentence in sentences if sentence]


def sizing_verdict(sizing: Sizing) -> str:
    if not sizing.is_whole:
        return f"The sizing was interrupted. {sweep_verdict(sizing)}"
    designs, best = sizing.ranking.designs, sizing.ranking.best
    meeting = [design for design in designs if design.verdict.meets]
    if not meeting:
        return "No design meets the requirement."
    if len(sizing.case_axes) == len(sizing.axes) and best:
        return "The design meets the requirement" + " under every load" * bool(sizing.case_axes) + "."
    text = f"{len(meeting):,} of {counted(len(designs), 'design')} {'meets' if len(meeting) == 1 else 'meet'}"
    if best is None:
        return f"{'Some designs meet' if sizing.space else text} the requirement, but none under every load."
    is_split = AREA in sizing.objectives and len({design.area_unit.casefold() for design in meeting}) > 1
    scope = " for every load" * bool(sizing.case_axes) + f" in {best.area_unit}" * is_split
    rank = "smallest" if sizing.ranking.is_by_area else f"lowest in {sizing.objectives[0]}"
    text = (
        f"{text} the requirement. " * (not sizing.space)
        + f"The {rank}{scope} is {design_name(sizing, best)}."
    )
    return text + " Areas in other units cannot be ranked against it." * is_split
