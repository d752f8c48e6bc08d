"""Reads a sweep or sizing spec."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import InputError, suggestion
from .files import StrPath
from .ranges import is_monotone, with_ranges
from .spec_file import MAX_DEPTH, MAX_WORD, read_toml

MAX_RUNS = 50_000
MAX_AXES = 32
MAX_KEYS = 1000
MAX_NAMES = 256
MAX_VARIANTS = 1000
MAX_NEIGHBOURS = 100_000
SEED = "run.seed"
SIZING_SEEDS = 5

_KEYS = (
    *("title", "configs", "seeds", "set", "grid", "figures"),
    *("require", "minimise", "capacity", "max_neighbours", "search", "monotone", "confirm"),
)
_SPELLINGS = {"minimize": "minimise", "max_neighbors": "max_neighbours", "config": "configs"}
_CAPACITY_CHOICES = ("front", "smallest", "all", "none")
_COLUMNS = (
    *("status", "error", "run", "figure", "n", "mean", "low", "high", "along", "against"),
    *("design", "meets", "headroom", "reason", "front", "smallest", "file", "bottleneck", "interrupted"),
    *("fresh", "load_headroom", "capacity_per_s", "saturation_per_s"),
)


@dataclass(frozen=True)
class Choice:
    """One value of an axis."""

    configs: tuple[str, ...] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    name: str | None = None


@dataclass(frozen=True)
class Spec:
    source: str
    file: Path | None
    folder: Path
    title: str
    base: Choice
    axes: Mapping[str, tuple[Choice, ...]]
    seeds: int | tuple[int, ...]
    figures: tuple[str, ...]
    require: tuple[str, ...]
    minimise: tuple[str, ...]
    capacity: str | None
    max_neighbours: int
    ordered: Mapping[str, tuple[int, ...]]
    """The axes along which a design grows, with their choices from the least to the most."""
    bisects: bool
    confirms: bool


def _listed(value: object) -> list[Any]:
    """Notebooks also pass tuples, ranges and NumPy's arrays and numbers."""
    too_many = len(value[MAX_RUNS : MAX_RUNS + 1]) if isinstance(value, list | tuple | range) else 0
    if too_many or getattr(value, "size", 0) > MAX_RUNS:
        raise InputError(f"a list is longer than the limit of {MAX_RUNS:,} values; thin the grid or split it")
    plain = value.tolist() if hasattr(value, "tolist") else value
    return list(plain) if isinstance(plain, list | tuple | range) else [plain]


def _texts(key: str, value: object) -> tuple[str, ...]:
    items = _listed(value)
    if not all(isinstance(item, str | Path) for item in items):
        raise InputError(f"{key} must be text in quotes, or a list of such, not {reprlib.repr(value)}")
    if len(items) > MAX_NAMES:
        raise InputError(f"{key} has more than the limit of {MAX_NAMES} items")
    return tuple(text for item in items if (text := str(item).strip()))


def _whole(key: str, value: Any, low: int, high: int) -> int:
    try:
        number = value if isinstance(value, int) else float(value)
        if not isinstance(value, bool) and number == int(number) and low <= number <= high:
            return int(number)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{key} must be a whole number from {low} to {high}, not {reprlib.repr(value)}")


def _dotted(key: str, table: object, prefix: str = "") -> dict[str, Any]:
    """Quoted, dotted and nested keys are the same, in any letter case."""
    if not isinstance(table, Mapping):
        raise InputError(f"{key} must be a table; write [{key}] on a line of its own")
    flat: dict[str, Any] = {}
    for name, value in table.items():
        path = prefix + str(name).strip().lower()
        if len(path) > MAX_WORD or path.count(".") >= MAX_DEPTH:
            raise InputError(
                f"the key {reprlib.repr(path)} is past the limit of {MAX_WORD} letters or {MAX_DEPTH} parts"
            )
        for inner, item in (
            _dotted(key, value, path + ".") if isinstance(value, Mapping) else {path: value}
        ).items():
            if inner in flat:
                raise InputError(f'"{inner}" comes twice in [{key}]; keep one')
            flat[inner] = item
        if len(flat) > MAX_KEYS:
            raise InputError(f"[{key}] has more than the limit of {MAX_KEYS:,} keys")
    return flat


def _section(key: str, table: object) -> dict[str, Any]:
    flat = _dotted(key, table)
    for name in flat:
        if (key, name) == ("set", "config"):
            raise InputError('"config" stands under [set]; write configs = [...] above the first [section]')
        if name != "config" and _SPELLINGS.get(name, name) in _KEYS:
            raise InputError(f'"{name}" stands under [{key}]; move it above the first [section]')
    return flat


def _choice(axis: str, value: object) -> Choice:
    if isinstance(value, Mapping):
        settings = _dotted("grid", value)
        name = settings.pop("name", None)
        configs = _texts(axis, settings.pop("config", []))
        return Choice(configs, settings, None if name is None else str(name).strip())
    if axis == "config" or axis.startswith("config."):
        return Choice(_texts(axis, value))
    return Choice(settings={axis: value})


def _axes(grid: Mapping[str, list[Any]]) -> dict[str, tuple[Choice, ...]]:
    axes = {axis: tuple(_choice(axis, value) for value in values) for axis, values in grid.items()}
    setters: dict[str, str] = {}
    for axis, choices in axes.items():
        if not choices:
            raise InputError(f'the axis "{axis}" has no values')
        if axis in _COLUMNS:
            raise InputError(f'"{axis}" is a column of the results; give the axis another name')
        for key in (key for choice in choices for key in choice.settings):
            if key == SEED:
                raise InputError(
                    f'the axis "{axis}" sets {SEED}, but all points share their seeds; use seeds'
                )
            if setters.setdefault(key, axis) != axis:
                raise InputError(f'the axes "{setters[key]}" and "{axis}" both set {key}; keep one')
    return axes


def _seeds(value: object) -> int | tuple[int, ...]:
    if not hasattr(value, "__len__") or isinstance(value, str):
        return _whole("seeds", value, 1, MAX_RUNS)
    seeds = tuple(_whole("each of the seeds", seed, 0, 2**63 - 1) for seed in _listed(value))
    if not seeds or len(set(seeds)) < len(seeds):
        raise InputError("a list of seeds needs at least one, and none twice")
    return seeds


def _top_level(document: Mapping[str, object]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for typed, value in document.items():
        key = typed.strip().lower()
        key = _SPELLINGS.get(key, key)
        if key not in _KEYS:
            is_config_key = "." in key or isinstance(value, Mapping)
            advice = "config keys go under [set] or [grid]" if is_config_key else f"use {', '.join(_KEYS)}"
            raise InputError(f'unknown key "{typed[:MAX_WORD]}"; {suggestion(key, _KEYS, advice)}')
        if key in table:
            raise InputError(f'"{key}" comes twice; keep one')
        table[key] = value
    return table


def _option(table: Mapping[str, Any], key: str, options: tuple[str, ...]) -> str | None:
    option = str(table[key]).strip().lower() if key in table else None
    if option not in (None, *options):
        raise InputError(f"{key} must be one of {', '.join(options)}, not {reprlib.repr(table[key])}")
    return option


def _ordered(axes: Mapping[str, tuple[Choice, ...]], named: tuple[str, ...]) -> dict[str, tuple[int, ...]]:
    for name in named:
        if name not in axes:
            advice = suggestion(name, axes, "name an axis of [grid]")
            raise InputError(f'monotone has "{name[:MAX_WORD]}", which is no axis; {advice}')
    ordered = {}
    for axis, choices in axes.items():
        try:
            numbers = [float(str(choice.settings[axis])) for choice in choices]
        except (KeyError, ValueError):
            numbers = list(range(len(choices))) if axis in named else []
        if numbers and (axis in named or is_monotone(axis, numbers)):
            ordered[axis] = tuple(sorted(range(len(numbers)), key=numbers.__getitem__))
    return ordered


def _bisects(table: Mapping[str, Any], has_range: bool) -> bool:
    search = _option(table, "search", ("bisect", "grid"))
    aims = _texts("minimise", table.get("minimise", []))
    is_for_area = not aims or aims[0].lower() in ("area", "area.total")
    if search == "bisect" and not is_for_area:
        raise InputError(
            'bisection finds the least area; put "area" first in minimise, or use search = "grid"'
        )
    return search == "bisect" or (search is None and has_range and is_for_area)


def _spec(document: Mapping[str, object], source: str, file: Path | None, is_sizing: bool) -> Spec:
    table = _top_level(document)
    grid, has_range = with_ranges(_section("grid", table.get("grid", {})), MAX_RUNS)
    if SEED in grid:
        if "seeds" in table:
            raise InputError(f'both seeds and the axis "{SEED}" choose the seeds; keep one')
        table["seeds"] = _listed(grid.pop(SEED))
    if len(grid) > MAX_AXES:
        raise InputError(f"{len(grid):,} axes are more than the limit of {MAX_AXES}")
    grid = {axis: _listed(values) for axis, values in grid.items()}
    seeds = _seeds(table.get("seeds", SIZING_SEEDS if is_sizing else 1))
    axes = _axes(grid)
    ordered = _ordered(axes, tuple(name.lower() for name in _texts("monotone", table.get("monotone", []))))
    bisects = _bisects(table, has_range) and is_sizing
    points = math.prod(len(choices) for axis, choices in axes.items() if not (bisects and axis in ordered))
    if bisects and points > MAX_VARIANTS:
        raise InputError(
            f"the axes that cannot be bisected have {points:,} combinations, and the limit is "
            f"{MAX_VARIANTS:,}; thin them, or name in monotone those along which a design only gains"
        )
    if (runs := points * (seeds if isinstance(seeds, int) else len(seeds))) > MAX_RUNS:
        raise InputError(f"{runs:,} runs are more than the limit of {MAX_RUNS:,}; thin the grid or split it")
    return Spec(
        source=source,
        file=file,
        folder=file.parent if file else Path.cwd(),
        title=str(table.get("title", Path(source).stem)).strip(),
        base=Choice(_texts("configs", table.get("configs", [])), _section("set", table.get("set", {}))),
        axes=axes,
        seeds=seeds,
        figures=_texts("figures", table.get("figures", [])),
        require=_texts("require", table.get("require", [])),
        minimise=_texts("minimise", table.get("minimise", [])),
        capacity=_option(table, "capacity", _CAPACITY_CHOICES),
        max_neighbours=_whole("max_neighbours", table.get("max_neighbours", 4096), 1, MAX_NEIGHBOURS),
        ordered=ordered,
        bisects=bisects,
        confirms=_option(table, "confirm", ("true", "false")) != "false",
    )


def read_spec(spec: StrPath | Mapping[str, object], is_sizing: bool = False) -> Spec:
    """From a TOML file, or from a mapping whose paths are relative to the current folder."""
    source = "spec" if isinstance(spec, Mapping) else str(spec)
    try:
        if isinstance(spec, Mapping):
            return _spec(spec, source, None, is_sizing)
        return _spec(read_toml(Path(source)), source, Path(source).absolute(), is_sizing)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
