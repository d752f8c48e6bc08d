"""Axes that are given as ranges, and the keys along which a design only grows."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from .errors import InputError

_PARTS = ("from", "to", "step", "factor")
_FORM = "{ from = 1, to = 8 }, with a step or a factor if you like"
# More of these never costs less area and never loses more messages.
_SIZES = (
    *("cache.entries", "security.*_entries", "security.learned_authorities", "radio.buffer_frames"),
    *("queue.depth", "queue.own_depth", "queue.lookahead", "key_container.*"),
)
# The same, but for 0, which stands for a default.
_RATES = (
    *("*engine.count", "*clock_mhz", "busnoc.*_bits", "dna.width_bits", "hash.rounds_per_cycle"),
    *("cipher.cores", "queue.slot_bytes", "reassembly.bytes"),
)


def is_monotone(key: str, values: Sequence[float]) -> bool:
    return any(fnmatchcase(key, pattern) for pattern in _SIZES + _RATES * (min(values) > 0))


def _number(axis: str, part: str, value: Any) -> float:
    try:
        if not isinstance(value, bool) and math.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f'the axis "{axis}" needs a number for {part}, not {reprlib.repr(value)}')


def _values(axis: str, parts: Mapping[str, Any], limit: int) -> list[float]:
    if "from" not in parts or "to" not in parts or ("step" in parts and "factor" in parts):
        raise InputError(f'the axis "{axis}" is no range; write {_FORM}')
    numbers = {part: _number(axis, part, value) for part, value in parts.items()}
    first, last, step, factor = numbers["from"], numbers["to"], numbers.get("step", 1), numbers.get("factor")
    if first > last or step <= 0 or (factor is not None and (factor <= 1 or first <= 0)):
        raise InputError(
            f'the axis "{axis}" does not rise; it needs from <= to, and a step above 0 or else a factor '
            "above 1 and a from above 0"
        )
    steps = (last - first) / step if factor is None else math.log(last / first, factor)
    if steps >= limit:
        raise InputError(f'the axis "{axis}" has more than the limit of {limit:,} values; take larger steps')
    values = [
        first + i * step if factor is None else first * factor**i for i in range(math.ceil(steps - 1e-9))
    ]
    is_whole = all(float(number).is_integer() for number in (first, last, step))
    return list(dict.fromkeys(round(v) if is_whole else float(f"{v:.12g}") for v in [*values, last]))


def with_ranges(grid: Mapping[str, Any], limit: int) -> tuple[dict[str, Any], bool]:
    """Takes dotted names, and turns `KEY.from`, `KEY.to` and so on into lists. Says if there were any."""
    axes: dict[str, Any] = {}
    ranges: dict[str, dict[str, Any]] = {}
    for name, value in grid.items():
        axis, _, part = name.rpartition(".")
        if axis and part in _PARTS:
            if axis in grid:
                raise InputError(f'"{axis}" comes twice in [grid]; keep one')
            axes[axis] = None
            ranges.setdefault(axis, {})[part] = value
        else:
            axes[name] = value
    for name in axes:
        if (axis := name.rpartition(".")[0]) in ranges:
            raise InputError(f'a range has no "{name.removeprefix(axis + ".")}"; write {axis} = {_FORM}')
    return axes | {axis: _values(axis, parts, limit) for axis, parts in ranges.items()}, bool(ranges)
