"""Where Faultcast keeps what it can make again."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from faultcast.mining.git.repository import Repository
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.times import DAY

MAX_MINING_BYTES = 1 << 30  # for each repository
MAX_IDLE_DAYS = 30


def cache_folder() -> Path:
    return Path(os.environ.get("FAULTCAST_CACHE") or user_cache_path("faultcast"))


def repository_cache(repository: Repository) -> Path:
    """A clone's own folder, which its worktrees and subfolders share."""
    name = hashlib.sha256(os.fsencode(repository.git_dir.resolve())).hexdigest()[:16]
    return cache_folder() / "repositories" / name


def cached_model(repository: Repository) -> Path:
    return repository_cache(repository) / "model"


def writable_cache(repository: Repository) -> Path:
    """The clone's own folder, or one for this run alone where that cannot be written."""
    folder = repository_cache(repository)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if folder.is_dir() and os.access(folder, os.W_OK) else repository.scratch


def mining_folder(repository: Repository) -> Path:
    return repository_cache(repository) / "mining"


def scoring_cache(repository: Repository) -> Cache:
    """The cache that `score` uses for this clone. It is deleted after a long time unused."""
    folder = repository_cache(repository) / "scoring"
    if not folder.exists():
        _drop_idle("scoring")
    return Cache(folder)


def _drop_idle(kind: str) -> None:
    for folder in cache_folder().glob(f"repositories/*/{kind}"):
        with suppress(OSError):  # another run may be doing the same
            if folder.stat().st_mtime < time.time() - MAX_IDLE_DAYS * DAY:
                shutil.rmtree(folder)


def prune_mining(repository: Repository, run_start: float) -> None:
    """Drop this clone's least recently used entries, and all of any clone that has lain idle.

    What the run used stays in any case, or a very large repository would always start cold.
    """
    folder = mining_folder(repository)
    oldest = time.time() - MAX_IDLE_DAYS * DAY
    with suppress(OSError):  # another run may be doing the same
        os.utime(folder)
        _drop_idle("mining")
        total = 0
        entries = [(entry.stat(), entry) for entry in folder.iterdir()]
        for status, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime):
            total += status.st_size
            if status.st_mtime < (run_start if total > MAX_MINING_BYTES else oldest):
                entry.unlink()
