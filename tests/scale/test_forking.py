"""Forks need a process with one thread, so each case runs as a program of its own."""

import subprocess
import sys
import textwrap

import psutil
import pytest

from tests.history.histories import fields, java

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")

IMPORTS = """
import os, sys, threading, time
from functools import partial
from faultcast.mining.support.forking import can_fork, in_forks, in_halves
os.sched_getaffinity = lambda _: {0, 1}
"""


def start(code, *arguments):
    command = [sys.executable, "-c", IMPORTS + textwrap.dedent(code), *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def printed(code, *arguments):
    return start(code, *arguments).communicate(timeout=60)[0].strip()


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


@pytest.mark.parametrize(("fewest", "processes"), [(5, 2), (6, 1)])
def test_halves_keep_the_order(fewest, processes):
    code = f"""
        found = in_halves(lambda part: [(at, os.getpid()) for at in part], range(5), {fewest})
        print([at for at, _ in found], len({{pid for _, pid in found}}))
    """
    assert printed(code) == f"[0, 1, 2, 3, 4] {processes}"


def test_neither_a_worker_nor_a_process_with_threads_forks():
    code = """
        print(can_fork())
        with in_forks([can_fork], 1) as answers:
            print(*answers)
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        print(can_fork())
    """
    assert printed(code).split() == ["True", "False", "False"]


@pytest.mark.parametrize(
    ("task", "error"), [("lambda: 1 / 0", "ZeroDivisionError"), ("os.abort", "BrokenProcessPool")]
)
def test_a_failure_reaches_the_caller_and_ends_the_other_tasks(task, error):
    code = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        try:
            with in_forks([{task}, *[partial(time.sleep, 600)] * 5], 2) as results:
                list(results)
        except Exception as error:
            print(type(error).__name__)
    """
    assert printed(code) == error


def test_leaving_early_ends_the_other_tasks():
    code = """
        with in_forks([int, *[partial(time.sleep, 600)] * 5], 2) as results:
            print(next(results))
    """
    assert printed(code) == "0"


def test_workers_end_when_their_parent_is_killed():
    program = start("""
        with in_forks([int, *[partial(time.sleep, 600)] * 2], 2) as results:
            print(next(results), flush=True)
            list(results)
    """)
    program.stdout.readline()
    assert len(psutil.Process(program.pid).children()) == 2
    program.kill()
    assert program.communicate(timeout=60)[0] == ""  # The workers held this pipe too.


def test_each_half_reads_files_through_its_own_git(repo):
    repo.commit("Start", {f"A{at}.java": java(*fields(at)) for at in range(200)})
    code = """
        from pathlib import Path
        from faultcast.mining.git.repository import open_repository
        with open_repository(Path(sys.argv[1])) as repository:
            blobs = list(repository.files_at(repository.resolve("HEAD")).values())
            repository.blobs.expect(blobs[-20:])
            texts = in_halves(lambda part: list(map(repository.blobs.read, part)), blobs, 2)
            print(texts == list(map(repository.blobs.read, blobs)), len(set(texts)))
    """
    assert printed(code, repo.path) == "True 200"
