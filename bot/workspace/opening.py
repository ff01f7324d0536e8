"""Opens a repository for mining, with its settings, tracker and fix list."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from faultcast.bot.settings.reading import read_settings
from faultcast.bot.settings.schema import Settings, TrackerSettings
from faultcast.bot.trackers.connect import build_finder_inputs
from faultcast.bot.workspace.cache import cache_folder, mining_folder, prune_mining
from faultcast.mining.dataset.building import MiningOptions
from faultcast.mining.git.log import log_commits
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.errors import FaultcastError

_OFF = {"enabled": False}
_NO_TRACKERS = {"tracker": TrackerSettings.model_validate({"github": _OFF, "gitlab": _OFF})}


class Source(Struct, frozen=True):
    repo: Path
    until: str | None = None  # by default the tip of the work branch
    issues: Path | None = None
    fixes: Path | None = None
    is_workflows_own: bool = True  # whether a pipeline's variables name its tracker
    reads_trackers: bool = True  # without them, commit messages alone tell the fixes
    is_checkout: bool = False  # `until` is where the user works today, and no look at the past


class Workspace(Struct, frozen=True):
    repository: Repository
    until: str
    settings: Settings
    options: MiningOptions


@contextmanager
def open_workspace(source: Source) -> Iterator[Workspace]:
    with open_repository(source.repo) as repository:
        until = repository.resolve(source.until) if source.until else work_tip(repository)
        settings = (_past_settings if source.until else read_settings)(repository, until)
        environ = dict(os.environ)
        if not source.is_workflows_own:
            environ.pop("GITHUB_REPOSITORY", None)
            environ.pop("CI_PROJECT_PATH", None)
        tracked = settings if source.reads_trackers else settings.model_copy(update=_NO_TRACKERS)
        reports, fix_list = build_finder_inputs(
            tracked, source.issues, source.fixes, environ, cache_folder()
        )
        if reports and source.until and not source.is_checkout:
            [cut] = log_commits(repository, ["--no-walk", until])
            reports = reports.as_written_at(cut.time)
        versions = settings.versions
        cache = Cache(mining_folder(repository))
        options = MiningOptions(
            settings.scope(), reports, fix_list, versions.per_year, versions.tag_pattern, cache
        )
        run_start = time.time()
        try:
            yield Workspace(repository, until, settings, options)
        finally:
            prune_mining(repository, run_start)


def work_tip(repository: Repository) -> str:
    """The latest commit of the branch that pull requests are merged into."""
    return repository.work_branch(read_settings(repository, repository.default_branch()).branch)


def _past_settings(repository: Repository, until: str) -> Settings:
    """The settings at `until`, with today's tracker and encoder if it names none."""
    settings = read_settings(repository, until)
    try:
        tip = work_tip(repository)
    except FaultcastError:  # `until` was named because there is no default branch
        return settings
    today = read_settings(repository, tip)
    unset = {"tracker", "encoder"} - settings.model_fields_set
    return settings.model_copy(update={name: getattr(today, name) for name in unset})
