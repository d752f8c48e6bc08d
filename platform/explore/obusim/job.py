"""One run of a sweep, as a worker gets it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .simulator import spelled_path

CONFIG = "config.toml"


@dataclass(frozen=True)
class Job:
    key: str
    config: Mapping[str, Any]
    path_keys: Sequence[str]
    environment: Mapping[str, str]
    stop_unless: Sequence[str] = ()
    """Conditions. The run is cut short once one of them can no longer hold."""

    @property
    def stopped_key(self) -> str:
        """A run that was cut short answers only the question that it was asked."""
        if not self.stop_unless:
            return self.key
        return hashlib.sha256(" ".join([self.key, *self.stop_unless]).encode()).hexdigest()[: len(self.key)]

    def options(self) -> list[str]:
        return [f"--require={text}" for text in self.stop_unless] + ["--fail-fast"] * bool(self.stop_unless)

    def toml(self, root: str = "") -> bytes:
        """The config, with its input files under `root`."""
        config = dict(self.config)
        for key in self.path_keys:
            paths = config[key]
            config[key] = (
                spelled_path(root + paths)
                if isinstance(paths, str)
                else [spelled_path(root + path) for path in paths]
            )
        # JSON's flags, numbers, strings and arrays are TOML's too.
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in config.items())
        return "".join(lines).encode()
