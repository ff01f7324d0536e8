"""What `mine`, `train`, `backtest` and `pool` share: one repository or many, here or on Dask."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct, field

from faultcast.bot.workspace.opening import Source
from faultcast.mining.support.errors import FaultcastError

Result = TypeVar("Result")


class JobResults(Struct, Generic[Result], frozen=True):
    by_name: dict[str, Result]  # a lone repository's name is empty
    failed: list[str] = field(default_factory=list)

    def check(self) -> None:
        if self.failed:
            raise FaultcastError(
                f"Not done, for the causes above: {', '.join(self.failed)}. Mend them and rerun."
            )


class Batch(Struct, frozen=True):
    repos: Sequence[Path]
    until: str | None
    issues: Path | None
    fixes: Path | None
    scheduler: str | None

    def run(self, work: Callable[[Source, Any], Result], out: Path | None) -> JobResults[Result]:
        """Call `work` with each repository and its folder, which is `out` or a subfolder of it."""
        repos = self.repos or [Path()]
        source = Source(repos[0], self.until, self.issues, self.fixes, is_workflows_own=False)
        if len(repos) == 1:
            with self._workers(repos, out=None):
                return JobResults({"": work(source, out)})
        from faultcast.bot.batch.fleet import name_sources, run_all

        jobs = {
            name: partial(work, named, out and out.absolute() / name)
            for name, named in name_sources(repos, source).items()
        }
        with self._workers(repos, out):
            return JobResults(*run_all(jobs))

    def _workers(self, repos: Sequence[Path], out: Path | None) -> AbstractContextManager[None]:
        if self.scheduler is None:
            return nullcontext()
        from faultcast.bot.batch.cluster import use_cluster

        return use_cluster(self.scheduler, repos, out)
