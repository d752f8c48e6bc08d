"""Gives the simulator the confidence bounds of each design's figures, and puts its verdict into words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from .figures import DESIGN_LOSS, LOSS, quantity, rounded
from .intervals import binomial_upper_bound, interval_of, student_factor
from .records import PointResult
from .simulator import answer, terms

# The simulator limits the size of a question.
_FIGURES_A_QUESTION = 50_000


@dataclass(frozen=True)
class Condition:
    figure: str
    comparison: str
    limit: float
    is_waived_when_idle: bool = False


@dataclass(frozen=True)
class Verdict:
    reasons: Sequence[str]
    headroom: float | None = None
    """The least distance from a bound to its limit, as a share of the limit."""
    missed: Sequence[str] = ()
    """The figures whose limits it misses."""
    is_decided: bool = True
    """Not if only the first seed has run, and that rules nothing out."""

    @property
    def meets(self) -> bool:
        return self.is_decided and not self.reasons


UNDECIDED = Verdict([], is_decided=False)


def conditions_of(texts: Sequence[str]) -> list[Condition]:
    """With the loss bounds that the simulator adds."""
    return [Condition(**condition) for condition in answer("conditions", require=texts)]


def _for_one_run(conditions: Sequence[Condition], seeds: int) -> list[Condition]:
    """Ceilings such that one run above them puts the bound over all seeds above the limit.

    No figure is negative. If one of n runs gives x, the bound is at least the lesser of x, when all agree,
    and x (1 + t) / n, when the others give 0.
    """
    factor = max(1.0, seeds / (1 + student_factor(seeds))) if seeds > 1 else 1
    return [replace(c, comparison="<=", limit=c.limit * factor) for c in conditions if c.comparison[0] != ">"]


def stop_conditions(conditions: Sequence[Condition], seeds: int) -> list[str]:
    """For `run --fail-fast`: a run that misses one of these decides against its design."""
    # The simulator takes a loss limit of 1 for a percentage.
    most = {LOSS: 0.999999, DESIGN_LOSS: 0.999999}
    return [
        f"{c.figure}<={min(c.limit, most.get(c.figure, c.limit))!r}"
        for c in _for_one_run(conditions, seeds)
        if c.figure in most or c.figure.startswith("latency_ms.rx.")
    ]


def _decided_messages(point: PointResult) -> list[float]:
    pairs = zip(point.numbers("rx.honest"), point.numbers("rx.in_flight"), strict=True)
    return [max(0.0, honest - in_flight) for honest, in_flight in pairs]


def _counted_loss_bound(point: PointResult, loss: str) -> float:
    """Runs that all lose nothing have no spread, yet a few messages prove no small loss."""
    decided = _decided_messages(point)
    lost = sum((run.number(loss) or 0) * count for run, count in zip(point.runs, decided, strict=True))
    return binomial_upper_bound(round(lost), round(sum(decided)))


def _evidence(point: PointResult, judged: Sequence[str], counts_messages: bool) -> dict[str, dict[str, Any]]:
    evidence: dict[str, dict[str, Any]] = {
        name: {"runs": [run.number(name) for run in point.runs]} for name in [*judged, *terms().witnesses]
    }
    for name in judged:
        evidence[name] |= asdict(interval_of(point, name))
        if counts_messages and name in (LOSS, DESIGN_LOSS):
            evidence[name]["counted_high"] = _counted_loss_bound(point, name)
    return evidence


def _needs(condition: Condition) -> str:
    return f"(needs {condition.comparison} {quantity(condition.figure, condition.limit)})"


def _reason(point: PointResult, condition: Condition, miss: Mapping[str, Any]) -> str:
    name, runs = condition.figure, len(point.runs)
    limit = _needs(condition)
    measured = f"{name} is {quantity(name, interval_of(point, name).mean)}"
    bound = quantity(name, miss["value"])
    return {
        "no_value": f"{name} has no value in {runs - len(point.numbers(name))} of {runs} runs",
        "mean": f"{measured} {limit}",
        "interval": f"{measured}, but its bound is {bound} {limit}; more seeds may settle it",
        "count": f"{measured}, but {round(sum(_decided_messages(point))):,} messages bound it only to "
        f"{bound} {limit}; longer runs may settle it",
        "stall": f"the OBU stalls with seed {point.runs[miss['run']].seed}",
        "backlog": f"it is overloaded, and {miss['value']:.1%} of the messages still wait at the end",
    }[miss["cause"]]


def _without_asking(point: PointResult, conditions: Sequence[Condition]) -> Verdict | None:
    for run in point.runs:
        if run.figures is None:
            fate = f"failed: {run.error}" if run.error else "is missing"
            return Verdict([f"the run with seed {run.seed} {fate}"])
        if name := run.stopped_by:
            needs = next(_needs(c) for c in conditions if c.figure == name and c.comparison[0] != ">")
            when = f"after {rounded(run.number('simulated_s') or 0)} s with seed {run.seed}"
            return Verdict([f"{name} is {quantity(name, run.number(name))} {when} {needs}"], missed=[name])
    return None if point.runs else UNDECIDED


def _asked(evidence: Sequence[Mapping[str, Any]], conditions: Sequence[Condition]) -> list[Any]:
    size = max((sum(len(figure["runs"]) for figure in design.values()) for design in evidence), default=1)
    step = max(1, _FIGURES_A_QUESTION // size)
    asked = [asdict(condition) for condition in conditions]
    return [
        verdict
        for start in range(0, len(evidence), step)
        for verdict in answer("verdicts", conditions=asked, designs=evidence[start : start + step])
    ]


def _worded(point: PointResult, conditions: Sequence[Condition], verdict: Mapping[str, Any]) -> Verdict:
    missed = [conditions[miss["condition"]] for miss in verdict["misses"]]
    reasons = [_reason(point, *pair) for pair in zip(missed, verdict["misses"], strict=True)]
    # If no hardware could verify a message, none is lost by any design.
    if not reasons and all(point.numbers("rx.offered")) and point.numbers("rx.verified")[:1] == [0]:
        return Verdict(["it verifies no message, so the runs prove nothing"], missed=[LOSS])
    return Verdict(reasons, verdict["headroom"], [condition.figure for condition in missed])


def judge(
    points: Sequence[PointResult],
    conditions: Sequence[Condition],
    seeds: int = 0,
    counts_messages: bool = True,
) -> list[Verdict]:
    """A verdict for each point. One with fewer runs than `seeds` is ruled out, or stays undecided."""
    judged = list(dict.fromkeys(condition.figure for condition in conditions))
    verdicts = [_without_asking(point, conditions) for point in points]
    ceilings = [condition for condition in conditions if condition.comparison[0] != ">"]
    for is_whole in (True, False):
        chosen = [
            i for i, v in enumerate(verdicts) if v is None and (len(points[i].runs) >= seeds) == is_whole
        ]
        evidence = [_evidence(points[i], judged, counts_messages and is_whole) for i in chosen]
        answers = _asked(evidence, conditions if is_whole else _for_one_run(conditions, seeds))
        for index, answered in zip(chosen, answers, strict=True):
            verdict = _worded(points[index], conditions if is_whole else ceilings, answered)
            verdicts[index] = verdict if is_whole or verdict.reasons else UNDECIDED
    return [verdict for verdict in verdicts if verdict]


def is_refuted(point: PointResult, conditions: Sequence[Condition]) -> bool:
    """Whether a condition fails even at the favourable end of its interval."""
    if _without_asking(point, conditions):
        return False
    evidence = _evidence(point, [condition.figure for condition in conditions], False)
    for condition in conditions:
        interval = interval_of(point, condition.figure)
        end = interval.high if condition.comparison[0] == ">" else interval.low
        evidence[condition.figure] |= {
            "mean": interval.mean if end is None else end,
            "low": None,
            "high": None,
        }
    return bool(_asked([evidence], conditions)[0]["misses"])
