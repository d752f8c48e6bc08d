"""Turns a spec into checked points, and a point and a seed into a job with its key."""

import hashlib
import itertools
import json
import logging
import math
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from .errors import InputError
from .figures import Figures
from .files import Cell, cell_text, digest_of, stamp_of
from .job import Job
from .records import Labels, described
from .simulator import ask, config_arguments, find_simulator, path_from, preset_names
from .single_run import Run
from .space import Index
from .spec import SEED, Choice, Spec
from .store import FORMAT

_log = logging.getLogger(__name__)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_WARNINGS = 10
_MAX_CHECKED_STEPS = 32
_LOAD_KEYS = ("traffic.", "channel.", "security.scheme", "security.hybrid")
_NO_TIME = {"run.duration_s": 1e-6, "run.warmup_s": 0, "output.trace_start_s": 0}


@dataclass(frozen=True)
class Point:
    labels: Labels
    arguments: Sequence[str]
    config: Mapping[str, Any]
    inputs: Mapping[str, Sequence[str]]
    """The files that each key names, and those that a firmware's source includes."""

    @cached_property
    def identity(self) -> str:
        return json.dumps(self.config, sort_keys=True)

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
    """The points of a spec, resolved and checked by the simulator.

    An index counts along each axis in the spec's order. A space that is bisected may be too large to resolve,
    so only its corners and edges are checked at first, and the rest as the search comes to it.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.program = find_simulator()
        self._presets = preset_names(self.program)
        self._warnings: dict[str, None] = {}
        self.files_read = {str(file) for file in (self.program, spec.file) if file}
        self._choices = list(spec.axes.values())
        self.count = math.prod(map(len, self._choices))
        indices = self._outline() if spec.bisects else list(itertools.product(*self._all_steps()))
        self.points = dict(zip(indices, _in_parallel(self._resolve, indices), strict=True))
        self._sizes: dict[Index, Figures] = {}
        self._refuse_repeats()
        for warning in sorted(self._warnings)[:MAX_WARNINGS]:
            _log.warning("%s", warning)

        first_seed = self.points[indices[0]].config[SEED]
        self.seeds = list(
            range(first_seed, first_seed + spec.seeds) if isinstance(spec.seeds, int) else spec.seeds
        )
        unused = (seed % 2**63 for seed in itertools.count(max(self.seeds) + 1))
        taken = set(self.seeds)
        self.fresh_seeds = list(itertools.islice((seed for seed in unused if seed not in taken), len(taken)))
        self._config_stamps = {file: stamp_of(file) for file in self.files_read if file != str(spec.file)}
        inputs = {file for point in self.points.values() for files in point.inputs.values() for file in files}
        self.files_read |= inputs
        self.stamps = {file: stamp_of(file) for file in (str(self.program), *sorted(inputs))}
        self._digests = {file: digest_of(file) for file in self.stamps}
        self.build = self._digests[str(self.program)]
        # The assembler lets a source take constants from these.
        self._environment = {
            name: value for name, value in os.environ.items() if name.upper().startswith("PSM_")
        }

    def point(self, index: Index) -> Point:
        if index not in self.points:
            self._refuse_changes()
            self.points[index] = self._resolve(index)
        return self.points[index]

    def size(self, index: Index) -> Figures:
        """The figures of a run that takes no time, in which the area is known."""
        if index not in self._sizes:
            arguments = [*self.point(index).arguments, *config_arguments([], _NO_TIME)]
            with tempfile.TemporaryDirectory(prefix="obusim-") as out:
                ask(self.program, "run", *arguments, f"--out={out}", folder=self.spec.folder)
                self._sizes[index] = Run(out).figures
        return self._sizes[index]

    def accepts(self, point: Point) -> bool:
        """For a point that `with_value` made."""
        with tempfile.NamedTemporaryFile(prefix="obusim-", suffix=".toml") as file:
            file.write(self.job(point, self.seeds[0]).toml())
            file.flush()
            try:
                ask(self.program, "config", "--json", file.name)
            except InputError:
                return False
        return True

    def job(self, point: Point, seed: int, stop_unless: Sequence[str] = ()) -> Job:
        config = {**point.config, SEED: seed, "run.threads": 1}
        environment = self._environment if "controller.firmware" in point.inputs else {}
        # A file counts by its content and its kind, wherever it lies.
        contents = {
            key: [(self._digests[file], Path(file).suffix.lower()) for file in files]
            for key, files in point.inputs.items()
        }
        identity = json.dumps([FORMAT, self.build, config | contents, environment], sort_keys=True)
        key = hashlib.sha256(identity.encode()).hexdigest()[:20]
        return Job(key, config, tuple(point.inputs), environment, stop_unless)

    def config_files(self, indices: Collection[Index]) -> dict[Index, str]:
        def text(index: Index) -> str:
            return ask(self.program, "config", *self.points[index].arguments, folder=self.spec.folder).stdout

        self._refuse_changes()
        return dict(zip(indices, _in_parallel(text, indices), strict=True))

    def ordered_labels(self) -> dict[str, list[Cell]]:
        """Of the steps that have been resolved, from the least to the most."""
        labels = {}
        for axis, order in self.ordered.items():
            position = list(self.spec.axes).index(axis)
            known = {index[position]: point.labels[axis] for index, point in self.points.items()}
            labels[axis] = [known[step] for step in order if step in known]
        return labels

    @cached_property
    def case_axes(self) -> list[str]:
        """The axes that change the traffic or the run. Designs are ranked only under the same."""

        def changes(position: int, *keys: str) -> bool:
            seen: dict[Index, list[Any]] = {}
            for index, point in self.points.items():
                values = [value for key, value in point.config.items() if key.startswith(keys)]
                if seen.setdefault(index[:position] + index[position + 1 :], values) != values:
                    return True
            return False

        # A curve that comes with an engine is part of that design, and is held against it if it is weaker.
        return [
            axis
            for position, axis in enumerate(self.spec.axes)
            if (axis.startswith(("run.", "cost.")) and not axis.endswith("_gating"))
            or changes(position, *_LOAD_KEYS)
            or (changes(position, "security.curve") and not changes(position, "engine.type", "engine.pool"))
        ]

    @cached_property
    def ordered(self) -> dict[str, tuple[int, ...]]:
        return {axis: steps for axis, steps in self.spec.ordered.items() if axis not in self.case_axes}

    def _all_steps(self) -> list[Sequence[int]]:
        return [range(len(choices)) for choices in self._choices]

    def _outline(self) -> list[Index]:
        """The least and the largest design of each kind, and steps along each edge of the first."""
        orders = [self.spec.ordered.get(axis) for axis in self.spec.axes]
        indices: list[Index] = []
        for end in (0, -1):
            ends = [
                [order[end]] if order else steps
                for order, steps in zip(orders, self._all_steps(), strict=True)
            ]
            indices += itertools.product(*ends)
        for position, order in enumerate(orders):
            steps = (order or ())[:_MAX_CHECKED_STEPS]
            indices += [(*indices[0][:position], step, *indices[0][position + 1 :]) for step in steps]
        return list(dict.fromkeys(indices))

    def _refuse_changes(self) -> None:
        for file, stamp in self._config_stamps.items():
            if stamp_of(file) != stamp:
                raise InputError(f"{file} changed during the search; run it again")

    def _resolve(self, index: Index) -> Point:
        choices = [choices[step] for choices, step in zip(self._choices, index, strict=True)]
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
        for position, axis in enumerate(self.spec.axes):
            steps: dict[Cell, int] = {}
            for index, point in self.points.items():
                if steps.setdefault(label := point.labels[axis], index[position]) != index[position]:
                    raise InputError(f'{self.spec.source}: the axis "{axis}" has {label} twice; keep one')
