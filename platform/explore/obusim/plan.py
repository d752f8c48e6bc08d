"""Turns a spec into checked points, and a point and a seed into a job with its key."""

import hashlib
import itertools
import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from .errors import InputError
from .files import Cell, cell_text, digest_of, stamp_of
from .job import Job
from .records import Labels, described
from .simulator import ask, config_arguments, find_simulator, path_from, preset_names
from .spec import SEED, Choice, Spec
from .store import FORMAT

_log = logging.getLogger(__name__)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WARNINGS = 10


@dataclass(frozen=True)
class Point:
    labels: Labels
    arguments: Sequence[str]
    config: Mapping[str, Any]
    inputs: Mapping[str, Sequence[str]]
    """The files that each key names, and those that a firmware's source includes."""

    def with_value(self, key: str, value: object) -> "Point":
        return replace(self, config={**self.config, key: value})


def _in_parallel(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def _unlinked(file: str) -> str:
    """A worker gets files, not the links between folders that lead from a source to its includes."""
    return str(Path(file).parent.resolve() / Path(file).name)


def _plain(value: Any) -> Cell:
    if isinstance(value, list | tuple):
        return " + ".join(map(str, value)) or "none"
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, bool | int | float) else str(value)


class Plan:
    """Every point of a spec, resolved and checked by the simulator."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.program = find_simulator()
        self._presets = preset_names(self.program)
        self._warnings: dict[str, None] = {}
        self.files_read = {str(file) for file in (self.program, spec.file) if file}
        self.points = _in_parallel(self._resolve, itertools.product(*spec.axes.values()))
        self._refuse_repeats()
        for warning in sorted(self._warnings)[:MAX_WARNINGS]:
            _log.warning("%s", warning)

        first_seed = self.points[0].config[SEED]
        self.seeds = list(
            range(first_seed, first_seed + spec.seeds) if isinstance(spec.seeds, int) else spec.seeds
        )
        inputs = {file for point in self.points for files in point.inputs.values() for file in files}
        self.files_read |= inputs
        self.stamps = {file: stamp_of(file) for file in (str(self.program), *sorted(inputs))}
        self._digests = {file: digest_of(file) for file in self.stamps}
        self.build = self._digests[str(self.program)]
        # The assembler lets a source take constants from these.
        self._environment = {
            name: value for name, value in os.environ.items() if name.upper().startswith("PSM_")
        }

    def job(self, point: Point, seed: int) -> Job:
        config = {**point.config, SEED: seed, "run.threads": 1}
        environment = self._environment if "controller.firmware" in point.inputs else {}
        # A file counts by its content and its kind, wherever it lies.
        contents = {
            key: [(self._digests[file], Path(file).suffix.lower()) for file in files]
            for key, files in point.inputs.items()
        }
        identity = json.dumps([FORMAT, self.build, config | contents, environment], sort_keys=True)
        return Job(
            hashlib.sha256(identity.encode()).hexdigest()[:20], config, tuple(point.inputs), environment
        )

    def config_files(self, points: Iterable[Point]) -> list[str]:
        return _in_parallel(
            lambda point: ask(self.program, "config", *point.arguments, folder=self.spec.folder).stdout,
            points,
        )

    def case_axes(self) -> list[str]:
        """The axes that change the traffic or the run. Designs are ranked only under the same."""
        loads = [
            repr([value for key, value in point.config.items() if key.startswith(("traffic.", "channel."))])
            for point in self.points
        ]

        def changes_load(axis: str) -> bool:
            rests = [tuple(v for name, v in point.labels.items() if name != axis) for point in self.points]
            return len(set(zip(rests, loads, strict=True))) > len(set(rests))

        # An engine's preset may bring its curve, so the curve is a load only as an axis of its own.
        return [
            axis
            for axis in self.spec.axes
            if axis.startswith(("run.", "security.curve")) or changes_load(axis)
        ]

    def _resolve(self, choices: Sequence[Choice]) -> Point:
        layers = [self.spec.base, *choices]
        arguments = config_arguments(
            [name for layer in layers for name in layer.configs],
            {key: value for layer in layers for key, value in layer.settings.items()},
        )
        try:
            answer = json.loads(
                ask(self.program, "config", "--json", *arguments, folder=self.spec.folder).stdout
            )
        except InputError as error:
            where = f" (at {described(self._labels(choices, {}))})" if choices else ""
            raise InputError(self._placed(str(error)) + where) from None
        self._warnings.update(dict.fromkeys(map(self._placed, answer["warnings"])))
        self.files_read.update(map(path_from, answer["files"]))
        config = answer["config"]
        inputs = {
            key: [_unlinked(path_from(file)) for file in files]
            for key, files in answer["input_files"].items()
        }
        config |= {key: files if isinstance(config[key], list) else files[0] for key, files in inputs.items()}
        labels = self._labels(choices, {key: value for key, value in config.items() if key not in inputs})
        return Point(labels, arguments, config, inputs)

    def _placed(self, message: str) -> str:
        return f"{self.spec.source}: {message.removeprefix('--set: ')}"

    def _labels(self, choices: Sequence[Choice], resolved: Mapping[str, Any]) -> Labels:
        """As the simulator spells them, so that "LRU" and 10.0 give the results of "lru" and 10."""
        labels: dict[str, Cell] = {}
        for axis, choice in zip(self.spec.axes, choices, strict=True):
            values = {key: _plain(resolved.get(key, value)) for key, value in choice.settings.items()}
            parts = [name.lower() if name.lower() in self._presets else name for name in choice.configs]
            parts += [f"{key}={cell_text(value)}" for key, value in values.items()]
            is_one_key = not choice.configs and list(values) == [axis]
            labels[axis] = choice.name or (values[axis] if is_one_key else " + ".join(parts) or "none")
        return labels

    def _refuse_repeats(self) -> None:
        stride = len(self.points)
        for axis, choices in self.spec.axes.items():
            stride //= len(choices)
            seen: set[Cell] = set()
            for point in self.points[: stride * len(choices) : stride]:
                if (label := point.labels[axis]) in seen:
                    raise InputError(f'{self.spec.source}: the axis "{axis}" has {label} twice; keep one')
                seen.add(label)
