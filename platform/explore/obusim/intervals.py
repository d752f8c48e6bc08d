"""95% confidence intervals over replications."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .figures import AREA, AREA_HIGH, AREA_LOW, unit_of
from .records import PointResult

_UPPER_QUANTILE = 0.975


@dataclass(frozen=True)
class Interval:
    """One sample gives a mean and no ends."""

    n: int
    mean: float | None
    low: float | None = None
    high: float | None = None


def student_factor(count: int) -> float:
    from scipy import special

    return float(special.stdtrit(count - 1, _UPPER_QUANTILE))


def student(samples: Sequence[float]) -> Interval:
    count = len(samples)
    if count < 2:
        return Interval(count, samples[0] if samples else None)
    # Exact, so that equal samples give their own value and no width.
    mean = statistics.mean(samples)
    half = student_factor(count) * statistics.stdev(samples) / math.sqrt(count)
    return Interval(count, mean, mean - half, mean + half)


def interval_of(point: PointResult, figure: str) -> Interval:
    """Cut to what the figure can be: none is negative, and no share is above 1."""
    interval = student(point.numbers(figure))
    if interval.low is None or interval.high is None:
        return interval
    return replace(
        interval, low=max(interval.low, 0.0), high=min(interval.high, unit_of(figure).most or math.inf)
    )


def range_of(point: PointResult, figure: str) -> Interval:
    """To be shown. No seed changes the area, whose doubt lies between its low and its high estimate."""
    if figure != AREA:
        return interval_of(point, figure)
    return Interval(len(point.runs), *map(point.fixed_number, (AREA, AREA_LOW, AREA_HIGH)))


def paired_difference(point: PointResult, baseline: PointResult, figure: str) -> Interval:
    """Both saw the same traffic for each seed, so its luck cancels."""
    pairs = [
        (one.number(figure), other.number(figure))
        for one, other in zip(point.runs, baseline.runs, strict=False)
        if not one.stopped_by and not other.stopped_by
    ]
    return student([one - other for one, other in pairs if one is not None and other is not None])


def binomial_upper_bound(events: int, trials: int) -> float:
    """Clopper and Pearson's."""
    from scipy import special

    return (
        1.0 if events >= trials else float(special.betaincinv(events + 1, trials - events, _UPPER_QUANTILE))
    )
