"""The same results.csv however a sweep is run or disturbed."""

import asyncio
import contextlib
import http.client
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import psutil
import pytest
from distributed import Security, rpc

import obusim

SPEC = """
seeds = 2
[set]
"run.duration_s" = 1
"run.crypto" = "none"
"traffic.own_beacon_hz" = 0
[grid]
"traffic.neighbours" = [2, 4, 6]
"config" = ["glas", "huang"]
"""
RUNS = 12
HELD = "traffic.neighbours = 6"


@pytest.fixture(scope="module")
def undisturbed(explore, module_spy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    (folder / "spec.toml").write_text(SPEC)
    explore("sweep", folder / "spec.toml", "--out", folder / "out", "--workers", "2")
    assert [row["status"] for row in explore.table(folder / "out/results.csv")] == ["ok"] * RUNS
    return folder


@pytest.fixture
def spy(module_spy, undisturbed):
    module_spy.reset()
    yield module_spy
    module_spy.reset()


@contextlib.contextmanager
def ended(process):
    """Leaves nothing of a process group that the test started."""
    with process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def dask(folder, *arguments):
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    command = [sys.executable, "-m", "dask", *arguments, *loopback]
    return ended(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def all_end(pids):
    deadline = time.monotonic() + 30
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_running, pids))


def results(folder):
    return (folder / "out/results.csv").read_bytes()


def test_a_separate_scheduler_with_two_workers_gives_the_same_results(explore, spy, undisturbed, tmp_path):
    card = tmp_path / "scheduler.json"
    with dask(tmp_path, "scheduler", "--port", "0", "--scheduler-file", card):
        explore.wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        sweep = explore.start(
            "sweep", undisturbed / "spec.toml", "--out", tmp_path / "out", "--scheduler", address
        )
        worker = (
            "worker",
            address,
            "--nthreads",
            "1",
            "--no-nanny",
            "--local-directory",
            tmp_path / "scratch",
        )
        spy.hold("run.threads = 1")
        with ended(sweep), dask(tmp_path, *worker), dask(tmp_path, *worker):
            explore.wait_until(lambda: len({worker for _, worker in spy.held()}) == 2)
            spy.release()
            errors = explore.errors_at_end(sweep)
            assert sweep.returncode == 0, errors
            assert not list((tmp_path / "scratch").rglob("obusim-*"))
    assert results(tmp_path) == results(undisturbed)
    assert len(spy.finished()) == RUNS


def test_a_killed_worker_changes_nothing_and_repeats_no_finished_run(explore, spy, undisturbed, tmp_path):
    spy.hold(HELD)
    with ended(
        explore.start("sweep", undisturbed / "spec.toml", "--out", tmp_path / "out", "--workers", "2")
    ) as sweep:
        explore.wait_until(lambda: len(spy.held()) == 2)
        family = [psutil.Process(sweep.pid), *psutil.Process(sweep.pid).children()]
        sockets = [socket for process in family for socket in process.net_connections("inet")]
        assert {address.ip for s in sockets for address in (s.laddr, s.raddr) if address} == {"127.0.0.1"}

        before = spy.finished()
        simulator, worker = spy.held()[0]
        os.kill(worker, signal.SIGKILL)
        assert all_end([simulator])
        spy.release()
        errors = explore.errors_at_end(sweep)
        assert sweep.returncode == 0, errors
    assert results(tmp_path) == results(undisturbed)
    assert before and all(Counter(spy.finished())[run] == 1 for run in before)
    assert len(list((tmp_path / "out/runs").iterdir())) == RUNS


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["ctrl_c", "signal_to_the_client_alone"])
def test_an_interrupted_sweep_goes_on_where_it_stopped(explore, spy, undisturbed, tmp_path, send):
    arguments = ("sweep", undisturbed / "spec.toml", "--out", tmp_path / "out", "--workers", "2")
    spy.hold(HELD)
    with ended(explore.start(*arguments)) as sweep:
        explore.wait_until(lambda: len(spy.held()) == 2)
        assert "another sweep is using it" in explore(*arguments, status=2).stderr
        with pytest.raises(obusim.InputError, match="results of a sweep"):
            obusim.run(out=tmp_path / "out")
        send(sweep.pid, signal.SIGINT if send is os.killpg else signal.SIGTERM)
        errors = explore.errors_at_end(sweep)
        assert sweep.returncode == 130 and "Traceback" not in errors, errors
        assert not any(is_running(simulator) for simulator, _ in spy.held())
    statuses = Counter(row["status"] for row in explore.table(tmp_path / "out/results.csv"))
    done = len(spy.finished())
    assert done > 0 and statuses == {"ok": done, "interrupted": RUNS - done}

    if send is os.killpg:
        spy.release()
        explore(*arguments)
        assert results(tmp_path) == results(undisturbed)
        assert sorted(Counter(spy.finished()).values()) == [1] * RUNS


def test_a_sweep_that_is_killed_leaves_no_process(explore, spy, undisturbed, tmp_path):
    spy.hold("run.threads = 1")
    arguments = ("sweep", undisturbed / "spec.toml", "--out", tmp_path / "out", "--workers", "1")
    with ended(explore.start(*arguments)) as sweep:
        explore.wait_until(spy.held)
        family = [process.pid for process in psutil.Process(sweep.pid).children(recursive=True)]
        assert spy.held()[0][0] in family
        sweep.kill()
        assert all_end(family)


def test_a_sweep_that_is_killed_leaves_nothing_on_another_cluster(
    explore, spy, cluster, undisturbed, tmp_path
):
    def traces():
        plugins = cluster.run_on_scheduler(lambda dask_scheduler: sorted(dask_scheduler.plugins))
        return plugins, cluster.run(lambda dask_worker: sorted(os.listdir(dask_worker.local_directory)))

    before = traces()
    spy.hold("run.threads = 1")
    arguments = ("--out", tmp_path / "out", "--scheduler", cluster.scheduler.address)
    with ended(explore.start("sweep", undisturbed / "spec.toml", *arguments)) as sweep:
        explore.wait_until(lambda: len(spy.held()) == 2)
        sweep.kill()
        assert all_end([simulator for simulator, _ in spy.held()])
    explore.wait_until(lambda: traces() == before)


def test_a_python_program_that_is_killed_takes_its_run_along(explore, tmp_path):
    script = "import obusim; obusim.run(settings={'run.duration_s': 1e6, 'output.messages': False}, out='.')"
    with ended(
        subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, start_new_session=True)
    ) as python:
        explore.wait_until(lambda: list(tmp_path.iterdir()))
        (simulator,) = psutil.Process(python.pid).children()
        python.kill()
        assert all_end([simulator.pid])


def test_our_own_cluster_answers_nobody_else(explore, spy, undisturbed, tmp_path):
    async def answers(address, security):
        try:
            async with rpc(
                address, connection_args=security.get_connection_args("client"), timeout=0.5
            ) as node:
                return bool(await asyncio.wait_for(node.identity(), 2))
        except Exception:
            return False

    def serves(port, page):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
            try:
                connection.request("GET", page)
                return connection.getresponse().status == 200
            except (OSError, http.client.HTTPException):
                return False

    spy.hold("run.threads = 1")
    arguments = ("sweep", undisturbed / "spec.toml", "--out", tmp_path / "out", "--workers", "1")
    # A user's own Dask settings may switch on the web API, which can retire workers.
    routes = {"DASK_DISTRIBUTED__SCHEDULER__HTTP__ROUTES": "['distributed.http.scheduler.api']"}
    with ended(explore.start(*arguments, env=os.environ | routes)) as sweep:
        explore.wait_until(spy.held)
        family = [psutil.Process(sweep.pid), *psutil.Process(sweep.pid).children()]
        sockets = [socket for process in family for socket in process.net_connections("inet")]
        listening = [socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN]
        assert len(listening) >= 3 and {address.ip for address in listening} == {"127.0.0.1"}
        strangers = {"tcp": Security(), "tls": Security.temporary()}
        for _, port in listening:
            for scheme, security in strangers.items():
                assert not asyncio.run(answers(f"{scheme}://127.0.0.1:{port}", security))
            assert not any(serves(port, page) for page in ("/api/v1", "/health", "/json/identity.json"))
        spy.release()
        errors = explore.errors_at_end(sweep)
        assert sweep.returncode == 0, errors


def test_a_folder_that_was_moved_needs_no_run_and_no_cluster(explore, spy, undisturbed, tmp_path):
    shutil.copytree(undisturbed, tmp_path / "größer ordner")
    done = explore("sweep", "spec.toml", "--out", "out", cwd=tmp_path / "größer ordner")
    assert "Made 0 new runs" in done.stdout and not spy.finished()
    assert results(tmp_path / "größer ordner") == results(undisturbed)
