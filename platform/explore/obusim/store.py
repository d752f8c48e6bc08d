"""A sweep's folder: the store of finished runs, and the tables of the latest sweep."""

import contextlib
import fcntl
import logging
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .errors import InputError
from .figures import Figures
from .files import read_json
from .simulator import ask, find_simulator
from .single_run import SUMMARY, Run

_log = logging.getLogger(__name__)

FORMAT = 1
INDEX = "sweep.json"
RUNS = "runs"
LOG = "log.txt"

_MAX_INDEX_BYTES = 64 << 20
_DRAFT_PREFIX = ".obusim-draft-"


def read_index(folder: Path) -> dict[str, Any]:
    return read_json(folder / INDEX, _MAX_INDEX_BYTES, "format", FORMAT)


@contextlib.contextmanager
def attempt_in(parent: Path) -> Iterator[Path]:
    """A folder for one attempt at a run. A simulator that outlives its worker can write to no other."""
    folder = parent / (_DRAFT_PREFIX + secrets.token_hex(8))
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def publish_run(attempt: Path, target: Path) -> None:
    for file in attempt.iterdir():
        with file.open("rb") as stream:
            os.fsync(stream.fileno())
    try:
        attempt.rename(target)
    except OSError:
        # Another attempt at the same key may have won, with the same bytes.
        if not (target / SUMMARY).is_file():
            raise


class Store:
    """Holds the lock of `runs` from opening to `close`. The simulator decides what may be replaced."""

    def __init__(self, folder: Path, names: Iterable[str], inputs: Collection[str]) -> None:
        """`names` are the files that the sweep may publish, and `inputs` those that it reads."""
        self.folder = folder
        self.runs = folder.absolute() / RUNS
        self._inputs = inputs
        if (folder / INDEX).is_file():
            read_index(folder)
        self._ask_simulator("check", names)
        try:
            self.runs.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(self.runs, os.O_RDONLY)
        except OSError as error:
            raise self._unwritable(error) from None
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        os.close(self._lock)

    def figures(self, key: str) -> Figures | None:
        folder = self.runs / key
        if not folder.exists():
            return None
        try:
            return Run(folder).figures
        except InputError as error:
            if self._holds_input(folder):
                raise InputError(f"{error}; the sweep reads a file beside it, so move that away") from None
            aside = folder.rename(folder.with_name(f"{key}.damaged-{secrets.token_hex(4)}"))
            _log.warning("%s; the run is made again, and the old folder is now %s", error, aside.name)
            return None

    def add(self, key: str, files: Mapping[str, bytes]) -> None:
        with attempt_in(self.runs) as attempt:
            for name, content in files.items():
                (attempt / Path(name).name).write_bytes(content)
            publish_run(attempt, self.runs / key)

    def remove_drafts(self) -> None:
        for draft in self.runs.glob(_DRAFT_PREFIX + "*"):
            if not self._holds_input(draft):
                shutil.rmtree(draft, ignore_errors=True)

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Replaces the earlier sweep's files."""
        try:
            with attempt_in(self.runs) as drafts:
                for name, content in files.items():
                    (drafts / name).parent.mkdir(exist_ok=True)
                    (drafts / name).write_bytes(content)
                self._ask_simulator("publish", files, f"--from={drafts}")
        except OSError as error:
            raise self._unwritable(error) from None

    def _ask_simulator(self, action: str, names: Iterable[str], *options: str) -> None:
        request = b"".join(os.fsencode(item) + b"\0" for item in [*names, "", *filter(None, self._inputs)])
        ask(find_simulator(), "folder", action, *options, "--", str(self.folder), stdin=request)

    def _holds_input(self, folder: Path) -> bool:
        return any(Path(file).resolve().is_relative_to(folder.resolve()) for file in self._inputs)

    def _prepare(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"{self.folder}: another sweep is using it; wait, or choose another folder"
            ) from None
        except OSError as error:
            # Some cluster file systems have no locks.
            _log.warning("%s: cannot lock it (%s); start no second sweep there", self.folder, error.strerror)
        try:
            self.remove_drafts()
            with attempt_in(self.runs) as probe:
                (probe / "probe").write_bytes(bytes(4096))
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(
            f"{self.folder}: cannot write results there: {error.strerror}; choose another folder"
        )
