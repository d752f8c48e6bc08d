"""Hands the runs that the store lacks to Dask."""

import contextlib
import importlib.util
import logging
import multiprocessing.resource_tracker
import secrets
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import dask
import dask.system
from distributed import Client, KilledWorker, LocalCluster, as_completed

from .errors import InputError
from .figures import Figures
from .files import stamp_of
from .job import Job
from .plan import Plan
from .progress import Progress
from .records import Replication
from .spec import SEED
from .store import Store
from .worker import LocalSite, Outcome, RemoteSite, Site, SiteCloser, simulate

_log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
_CONNECT_TIMEOUT_S = 15
# Dask's own monitors would take time from the simulators, and see nothing of them.
_QUIET_WORKERS = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "2s",
    "distributed.admin.tick.interval": "500ms",
}
# TLS guards the ports that take work, but not the web servers, so those serve nothing but the dashboard.
_NO_WEB_SERVICES = {
    "distributed.scheduler.http.routes": ["distributed.http.statics"],
    "distributed.worker.http.routes": [],
}


@contextlib.contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """What starts meanwhile never sees Ctrl-C, so the client alone decides how a sweep ends."""
    # Starting the tracker would lift the block.
    multiprocessing.resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Executor(contextlib.ExitStack):
    """Starts or joins a cluster only once there is something to run."""

    def __init__(self, plan: Plan, store: Store, scheduler: Any, workers: int | None, progress: bool) -> None:
        super().__init__()
        self._plan = plan
        self._store = store
        self._scheduler = scheduler
        self._workers = workers or dask.system.CPU_COUNT
        self._shows_progress = progress
        self._client: Any = None
        self._token = secrets.token_hex(8)
        self._figures: dict[str, Figures] = {}
        self._errors: dict[str, str] = {}
        self.runs_made = 0

    @contextlib.contextmanager
    def stage(self, what: str) -> Iterator[None]:
        """The runs within it share one line of progress."""
        with contextlib.closing(Progress(what, self._shows_progress)) as self._progress:
            yield

    def run(self, jobs: Sequence[Job]) -> None:
        missing = {job.stopped_key: job for job in jobs if self.replication(job).status == "interrupted"}
        if missing:
            self._progress.expect(len(missing))
            self._run_missing(missing)

    def replication(self, job: Job) -> Replication:
        """As far as it has run."""
        key = next((key for key in (job.key, job.stopped_key) if self._stored(key) is not None), job.key)
        return Replication(job.config[SEED], key, self._stored(key), self._errors.get(key, ""))

    def _stored(self, key: str) -> Figures | None:
        if key not in self._figures and (figures := self._store.figures(key)) is not None:
            self._figures[key] = figures
        return self._figures.get(key)

    def _run_missing(self, missing: Mapping[str, Job]) -> None:
        client = self._client or self._connect()
        jobs = {f"simulate-{self._token}{name}": job for name, job in missing.items()}
        futures = client.map(simulate, list(jobs.values()), key=list(jobs), site=self._token, batch_size=500)
        try:
            for future in as_completed(futures, loop=client.loop):
                outcome = self._outcome(future)
                if outcome.error:
                    self._errors[jobs[future.key].key] = outcome.error
                elif outcome.files:
                    self._store.add(outcome.key, outcome.files)
                # Dask would compute a result again that is still wanted when its worker dies.
                future.release()
                self.runs_made += 1
                self._progress.advance(bool(outcome.error))
        except BaseException:
            with contextlib.suppress(Exception):
                client.cancel(futures)
            raise

    @staticmethod
    def _outcome(future: Any) -> Outcome:
        try:
            outcome: Outcome = future.result()
        except KilledWorker:
            return Outcome("each worker that took this run died")
        except CancelledError:
            return Outcome("the connection to the scheduler was lost")
        except Exception as error:
            return Outcome(f"the worker failed: {error!r}")
        return outcome

    def _connect(self) -> Any:
        self.callback(self._store.remove_drafts)
        site: Site
        if self._scheduler is None:
            client = self._start_local_cluster()
            site = LocalSite(self._plan.program, self._store.runs, self._plan.stamps)
        else:
            site = RemoteSite(self._plan.program, self._plan.build, self._input_contents())
            client = self._join_cluster()
        self.callback(self._leave, client)
        try:
            client.register_plugin(SiteCloser(client.id, self._token))
            client.register_plugin(site, name=self._token)
        except ImportError as error:
            raise InputError(
                f"the cluster lacks a package: {error}; install obusim on its scheduler and workers"
            ) from None
        self._client = client
        return client

    def _leave(self, client: Any) -> None:
        # This ends the sweep's simulators. A scheduler that is gone has none left.
        with contextlib.suppress(Exception):
            client.unregister_worker_plugin(self._token)
        with contextlib.suppress(Exception):
            client.unregister_scheduler_plugin(self._token)

    def _start_local_cluster(self) -> Any:
        has_dashboard = importlib.util.find_spec("bokeh") is not None
        self.enter_context(dask.config.set(_QUIET_WORKERS | _NO_WEB_SERVICES))
        with _interrupts_held_back():
            cluster = self.enter_context(
                LocalCluster(
                    n_workers=self._workers,
                    threads_per_worker=1,
                    processes=True,
                    host=LOOPBACK,
                    security=True,
                    dashboard_address=f"{LOOPBACK}:0",
                    worker_dashboard_address=f"{LOOPBACK}:0",
                    scheduler_kwargs={"dashboard": has_dashboard},
                    memory_limit=0,
                    silence_logs=logging.CRITICAL,
                )
            )
            client = self.enter_context(Client(cluster, set_as_default=False))
        if has_dashboard:
            _log.info("Dask's dashboard: %s", cluster.dashboard_link)
        return client

    def _join_cluster(self) -> Any:
        if isinstance(self._scheduler, Client):
            return self._scheduler
        address = self._scheduler.strip() if isinstance(self._scheduler, str) else self._scheduler
        try:
            client = self.enter_context(Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False))
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        if not client.nthreads():
            _log.info("the scheduler has no workers yet; waiting for some")
        return client

    def _input_contents(self) -> dict[str, bytes]:
        contents = {file: Path(file).read_bytes() for file in self._plan.stamps}
        for file, stamp in self._plan.stamps.items():
            if stamp_of(file) != stamp:
                raise InputError(f"{file} changed during the sweep; run the sweep again")
        return contents
