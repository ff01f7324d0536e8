"""Sends all fan-out to a Dask cluster."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker
from joblib import ParallelBackendBase, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError

from faultcast.mining.support.cache import code_digest
from faultcast.mining.support.errors import FaultcastError

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKER_SECONDS = 60


class _Backend(ParallelBackendBase):  # type: ignore[misc]
    """Runs joblib's tasks on Dask. joblib's own backend hangs when Dask gives a task up."""

    supports_retrieve_callback = True

    def __init__(self, client: Client) -> None:
        super().__init__(nesting_level=0)
        self._client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        threads: dict[str, int] = self._client.nthreads()  # type: ignore[no-untyped-call]
        return max(2, sum(threads.values()))  # with 1, joblib would run tasks here

    def submit(
        self, func: Callable[[], Any], callback: Callable[[Future[Any]], None]
    ) -> Future[Any]:
        future: Future[Any] = self._client.submit(func, pure=False)
        future.add_done_callback(callback)  # type: ignore[no-untyped-call]
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        try:
            return future.result()
        except KilledWorker as error:
            raise TerminatedWorkerError(str(error)) from error
        except CancelledError as error:
            raise FaultcastError(
                "The Dask scheduler went away. Start it, and run this again."
            ) from error


@contextmanager
def use_cluster(address: str, repos: Sequence[Path], out: Path | None) -> Iterator[None]:
    """Run all parallel work on the cluster. Its workers must be able to read `repos` and `out`."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks as it retries
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise FaultcastError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and name "
            "it like tcp://host:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKER_SECONDS)
        except TimeoutError as error:
            raise FaultcastError(
                f"The scheduler has no worker. Start one with `dask worker {address} --nthreads 1`."
            ) from error
        _check_release(client)
        _check_sight(client, [repo.absolute() for repo in repos if repo.exists()])
        if out:
            out.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=out.absolute()) as mark:
                _check_sight(client, [Path(mark)], shown=out.absolute())
        # Once work has begun, tasks wait for as long as workers take to come back.
        with parallel_config(backend=_Backend(client), n_jobs=-1):
            yield


def _check_release(client: Client) -> None:
    def digest() -> str | None:  # sent as code, so it also runs where Faultcast is missing
        try:
            from faultcast.mining.support.cache import code_digest
        except ImportError:
            return None
        return code_digest()

    for worker, found in client.run(digest).items():
        if found != code_digest():
            raise FaultcastError(
                f"The worker {worker} lacks Faultcast, or has another release of it, of Python, "
                "git or a library. Install all machines alike, and restart the workers."
            )


def _check_sight(client: Client, paths: list[Path], shown: Path | None = None) -> None:
    unseen = client.run(lambda: [path for path in paths if not os.access(path, os.R_OK)])
    for worker, missing in unseen.items():
        if missing:
            raise FaultcastError(
                f"The worker {worker} cannot see {shown or missing[0]}. Put it on a file system "
                "that all machines mount at the same path."
            )
