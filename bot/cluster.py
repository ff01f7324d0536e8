"""Sends all fan-out to a Dask cluster."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker
from joblib import parallel_config
from joblib._dask import DaskDistributedBackend
from joblib.externals.loky.process_executor import TerminatedWorkerError

from mining.cache import code_digest
from mining.errors import FaultcastError

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKER_SECONDS = 60


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's own waits for ever when Dask gives a task up, and takes a lost task for a result."""

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, int(super().effective_n_jobs(n_jobs)))  # with 1, joblib would run tasks here

    def submit(self, func: Any, callback: Callable[[object], None]) -> Future[Any]:
        def report_failure(done: Future[Any]) -> None:
            if error := done.exception():
                callback(error)

        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(report_failure)
        return future

    def retrieve_result_callback(self, out: object) -> Any:
        if isinstance(out, KilledWorker):
            raise TerminatedWorkerError(str(out))
        if isinstance(out, CancelledError):
            raise FaultcastError("The Dask scheduler went away. Start it, and run this again.")
        if isinstance(out, BaseException):
            raise out
        return super().retrieve_result_callback(out)


@contextmanager
def use_cluster(address: str, repos: Sequence[Path], out: Path | None) -> Iterator[None]:
    """Workers must see `repos` as this machine does, and `out` too if it is given."""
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
        with parallel_config(
            backend=_Backend(client=client, wait_for_workers_timeout=0), n_jobs=-1
        ):
            yield


def _check_release(client: Client) -> None:
    def digest() -> str | None:  # sent as code, so it also runs where Faultcast is missing
        try:
            from mining.cache import code_digest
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
