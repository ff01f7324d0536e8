"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest

from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.synthetic.made_up import build_history
from tests.scale.runs import contents, environment, faultcast, folders, start, tables

distributed = pytest.importorskip("distributed")

from faultcast.bot.batch.cluster import use_cluster  # noqa: E402
from faultcast.bot.batch.fleet import run_all  # noqa: E402

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE = 300


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, {}
        file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = stack.enter_context(
            distributed.Client(scheduler_file=str(file), timeout=PATIENCE, set_as_default=False)
        )
        self.address = self.client.scheduler.address

    def replace_dead_workers(self):
        """Keep two worker processes alive, without waiting for them to join the scheduler."""
        self.workers = {pid: each for pid, each in self.workers.items() if each.poll() is None}
        for _ in range(2 - len(self.workers)):
            options = ("--nthreads", "1", "--no-nanny", "--local-directory", self.folder)
            worker = self._start("worker", self.address, *options)
            self.workers[worker.pid] = worker

    def fill(self):
        """Wait for two workers. Call it only while no running job can kill one."""
        self.replace_dead_workers()
        self.client.wait_for_workers(2, timeout=PATIENCE)

    def _start(self, role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        variables = environment(
            FAULTCAST_CACHE=str(self.folder / "cache"),
            DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="1",
        )
        return self.stack.enter_context(_running(command, variables))


@contextmanager
def _running(command, variables):
    with subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(scheduler):
    scheduler.fill()
    return scheduler


def kill_a_busy_worker(cluster, run):
    """Freeze a worker, so that its task cannot finish unseen, and kill it once it has one."""
    address, pid = next(iter(cluster.client.run(os.getpid).items()))
    victim, other = cluster.workers[pid], next(w for w in cluster.client.nthreads() if w != address)
    while run.poll() is None:
        if cluster.client.processing()[address]:
            victim.send_signal(signal.SIGSTOP)
            time.sleep(0.1)
            if cluster.client.processing()[address]:
                victim.kill()
                victim.wait()
                return other
            victim.send_signal(signal.SIGCONT)
        time.sleep(0.01)
    pytest.fail(f"The worker never got a task: {run.stderr.read()}")


@pytest.mark.parametrize("names", [["one"], ["a", "b", "c"]])
def test_the_same_output_although_a_worker_is_killed(cluster, tmp_path, names):
    local = {}
    for seed, name in enumerate(names):
        build_history(tmp_path / name, changes=60, files=8, seed=seed)
        found = tables(tmp_path / name, tmp_path / "local" / name)
        local |= {f"{name}/{file}" if names[1:] else file: text for file, text in found.items()}
    arguments = *(tmp_path / name for name in names), "--out", (out := tmp_path / "out")
    cold = str(tmp_path / "cold")
    with start("mine", *arguments, "--scheduler", cluster.address, FAULTCAST_CACHE=cold) as run:
        survivor = kill_a_busy_worker(cluster, run)
        _, messages = run.communicate(timeout=PATIENCE)
    assert run.returncode == 0, messages
    assert list(cluster.client.nthreads()) == [survivor]
    assert {file: text for file, text in contents(out).items() if ".partial-" not in file} == local


def test_a_repository_that_fails(cluster, tmp_path):
    build_history(tmp_path / "good", changes=20, files=4)
    arguments = tmp_path / "gone", tmp_path / "good", "--out", tmp_path / "out"
    code, messages = faultcast("mine", *arguments, "--scheduler", cluster.address)
    assert (code, folders(tmp_path / "out")) == (2, ["good"])
    assert "gone: Error:" in messages


def test_workers_with_another_release_are_refused(cluster, monkeypatch):
    monkeypatch.setattr("faultcast.bot.batch.cluster.code_digest", lambda: "another")
    with pytest.raises(FaultcastError, match="another release"):
        use_cluster(cluster.address, [], None).__enter__()


def test_a_job_that_dask_gives_up_fails_alone(cluster):
    def run():
        with use_cluster(cluster.address, [], None):
            return run_all({"killer": partial(os._exit, 9), "other": partial(abs, -1)})

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(run)
        while not outcome.done():
            cluster.replace_dead_workers()
            time.sleep(0.05)
    assert outcome.result() == ({"other": 1}, ["killer"])
