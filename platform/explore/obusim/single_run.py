"""One run of the simulator, and its result folder."""

import logging
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .figures import Figures, figures_of, flattened
from .files import StrPath, read_json
from .simulator import ask, config_arguments, find_simulator

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)

SUMMARY = "summary.json"

_SCHEMAS = (1, 2)
_MAX_JSON_BYTES = 4 << 20


class Run:
    """A folder that `obusim run` wrote."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        path = self.folder / SUMMARY
        self.summary: dict[str, Any] = read_json(path, _MAX_JSON_BYTES, "schema", *_SCHEMAS)
        try:
            self.config: dict[str, Any] = flattened(self.summary.get("config", {}))
            self.figures: Figures = figures_of(self.summary)
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"{path}: obusim did not write this file: {error}") from None

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @property
    def version(self) -> str | None:
        """Of the simulator that made the run, if its host.json is there."""
        path = self.folder / "host.json"
        return str(read_json(path, _MAX_JSON_BYTES, "version")["version"]) if path.is_file() else None

    @property
    def messages(self) -> "pd.DataFrame":
        return self._table("messages.csv")

    @property
    def timeseries(self) -> "pd.DataFrame":
        return self._table("timeseries.csv")

    @property
    def latency(self) -> "pd.DataFrame":
        return self._table("latency.csv")

    def _table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        path = self.folder / name
        if not path.is_file():
            raise InputError(f"{path}: the run wrote no such file; see the output keys of its config")
        # A sender such as 1e10000000000000 is no number, and a vehicle may be called NA.
        return pd.read_csv(
            path,
            dtype={"sender": "string", "vehicle": "string", "done_ns": "Int64"},
            keep_default_na=False,
            na_values=[""],
            encoding_errors="replace",
        )


def run(*configs: StrPath, settings: Mapping[str, object] | None = None, out: StrPath | None = None) -> Run:
    """`obusim run CONFIGS --set ... --out OUT`. Without `out`, the folder lasts as long as the result."""
    folder = tempfile.mkdtemp(prefix="obusim-") if out is None else str(out)
    try:
        arguments = config_arguments([str(config) for config in configs], settings or {})
        for line in ask(find_simulator(), "run", *arguments, f"--out={folder}").stderr.splitlines():
            _log.warning("%s", line.removeprefix("warning: "))
        result = Run(folder)
    except BaseException:
        if out is None:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if out is None:
        weakref.finalize(result, shutil.rmtree, folder, ignore_errors=True)
    return result
