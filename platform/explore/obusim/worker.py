"""What happens on a Dask worker: input files are laid out, and the simulator is run."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from .errors import InputError
from .figures import STOPPED_BY
from .files import digest_of, line_pieces, stamp_of
from .job import CONFIG, Job
from .processes import child
from .simulator import failure_text, find_simulator
from .single_run import SUMMARY, Run
from .store import LOG, attempt_in, publish_run


@dataclass(frozen=True)
class Outcome:
    error: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The result folder, unless the worker has put it in the store itself."""
    key: str = ""
    """Under which `files` belong."""


def _key_of(job: Job, attempt: Path) -> str:
    return job.stopped_key if job.stop_unless and Run(attempt).figures[STOPPED_BY] else job.key


class Site(WorkerPlugin):
    """One sweep's presence on one worker. Dask sets it up on each worker that joins or restarts."""

    def __init__(self, program: Path) -> None:
        self.program = program

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_closed = False

    def teardown(self, worker: Worker) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._running:
                process.kill()

    def run(self, job: Job) -> Outcome:
        raise NotImplementedError

    def _simulate(self, job: Job, attempt: Path, root: str = "") -> str:
        """Leaves the result folder in `attempt`, or returns what went wrong."""
        (attempt / CONFIG).write_bytes(job.toml(root))
        environment = {
            name: value for name, value in os.environ.items() if not name.upper().startswith("PSM_")
        }
        with contextlib.ExitStack() as running:
            with self._lock, (attempt / LOG).open("wb") as log:
                if self._is_closed:
                    return "the sweep has ended"
                process = running.enter_context(
                    child(
                        [self.program, "run", CONFIG, "--out", ".", *job.options()],
                        cwd=attempt,
                        env=environment | dict(job.environment),
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=log,
                    )
                )
                self._running.add(process)
            status = process.wait()
        with self._lock:
            self._running.discard(process)
        # A missed requirement leaves its results, and a fault none.
        if status != 0 and not (status == 1 and job.stop_unless and (attempt / SUMMARY).exists()):
            return failure_text(status, line_pieces(attempt / LOG)).replace(root, "")
        # Without its list of files, `obusim run --out` will not overwrite a stored run.
        (attempt / ".obusim-files").unlink(missing_ok=True)
        return ""


class LocalSite(Site):
    """On the client's machine: reads the input files where they lie, and writes to the store."""

    def __init__(self, program: Path, runs: Path, stamps: Mapping[str, tuple[int, int] | None]) -> None:
        super().__init__(program)
        self.runs = runs
        self.stamps = stamps

    def run(self, job: Job) -> Outcome:
        # Dask runs a task again if its worker died before reporting.
        if (self.runs / job.key).exists():
            return Outcome()
        with attempt_in(self.runs) as attempt:
            error = self._changed_file() or self._simulate(job, attempt) or self._changed_file()
            if not error:
                publish_run(attempt, self.runs / _key_of(job, attempt))
        return Outcome(error)

    def _changed_file(self) -> str:
        changed = next((file for file, stamp in self.stamps.items() if stamp_of(file) != stamp), None)
        return f"{changed} changed during the sweep; run the sweep again" if changed else ""


class RemoteSite(Site):
    """Shares no disk with the client: brings the input files and the simulator, and sends results back."""

    def __init__(self, program: Path, build: str, contents: Mapping[str, bytes]) -> None:
        super().__init__(program)
        self.build = build
        self.contents = contents

    def setup(self, worker: Worker) -> None:
        super().setup(worker)
        self._scratch = Path(tempfile.mkdtemp(prefix="obusim-", dir=worker.local_directory)).resolve()
        # The client's own tree of folders, so that a firmware's includes are found.
        self._root = str(self._scratch / "inputs")
        for path, content in self.contents.items():
            copy = Path(self._root + path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        self.contents = {}
        self.program = Path(self._root + str(self.program))
        self.program.chmod(0o700)
        # An installed twin also works where scratch space may hold no programs.
        with contextlib.suppress(InputError):
            if digest_of(installed := find_simulator()) == self.build:
                self.program = installed

    def teardown(self, worker: Worker) -> None:
        super().teardown(worker)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def run(self, job: Job) -> Outcome:
        with attempt_in(self._scratch) as attempt:
            if error := self._simulate(job, attempt, self._root):
                return Outcome(error)
            files = {file.name: file.read_bytes() for file in attempt.iterdir()}
            key = _key_of(job, attempt)
        for name in (LOG, SUMMARY):
            files[name] = files[name].replace(os.fsencode(self._root), b"")
        return Outcome(files=files | {CONFIG: job.toml()}, key=key)


class SiteCloser(SchedulerPlugin):
    """On a scheduler that outlives the sweep: ends its runs and removes its files if its client is killed."""

    def __init__(self, client: str, site: str) -> None:
        self.name = site
        self._client = client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def simulate(job: Job, site: str) -> Outcome:
    try:
        plugin = get_worker().plugins[site]
        assert isinstance(plugin, Site)
        return plugin.run(job)
    except OSError as error:
        return Outcome(f"the worker cannot run the simulator or keep its results: {error}")
