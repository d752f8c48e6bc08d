"""Gives the simulator the confidence bounds of each design's figures, and puts its verdict into words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from .figures import DESIGN_LOSS, LOSS, quantity
from .intervals import binomial_upper_bound, interval_of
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

    @property
    def meets(self) -> bool:
        return not self.reasons


def conditions_of(texts: Sequence[str]) -> list[Condition]:
    """With the loss bounds that the simulator adds."""
    return [Condition(**condition) for condition in answer("conditions", require=texts)]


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


def _reason(point: PointResult, condition: Condition, miss: Mapping[str, Any]) -> str:
    name, runs = condition.figure, len(point.runs)
    limit = f"(needs {condition.comparison} {quantity(name, condition.limit)})"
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


def _unfinished(point: PointResult) -> Verdict | None:
    for run in point.runs:
        if run.figures is None:
            fate = f"failed: {run.error}" if run.error else "is missing"
            return Verdict([f"the run with seed {run.seed} {fate}"])
    return None


def judge(
    points: Sequence[PointResult], conditions: Sequence[Condition], counts_messages: bool = True
) -> list[Verdict]:
    """A verdict for each point. All points have the same seeds."""
    judged = list(dict.fromkeys(condition.figure for condition in conditions))
    finished = [point for point in points if _unfinished(point) is None]
    runs = max((len(point.runs) for point in finished), default=1)
    step = max(1, _FIGURES_A_QUESTION // (runs * (len(judged) + len(terms().witnesses))))
    answers = (
        verdict
        for start in range(0, len(finished), step)
        for verdict in answer(
            "verdicts",
            conditions=[asdict(condition) for condition in conditions],
            designs=[_evidence(point, judged, counts_messages) for point in finished[start : start + step]],
        )
    )

    def worded(point: PointResult, verdict: Mapping[str, Any]) -> Verdict:
        reasons = [_reason(point, conditions[miss["condition"]], miss) for miss in verdict["misses"]]
        return Verdict(reasons, verdict["headroom"])

    return [_unfinished(point) or worded(point, next(answers)) for point in points]
