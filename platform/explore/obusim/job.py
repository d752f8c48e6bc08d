"""One run of a sweep, as a worker gets it."""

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
