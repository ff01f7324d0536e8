"""Where Faultcast keeps what it can make again."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path

from mining.git.repository import Repository


def cache_folder() -> Path:
    return Path(os.environ.get("FAULTCAST_CACHE") or user_cache_path("faultcast"))


def repository_cache(repository: Repository) -> Path:
    """A clone's own folder, which its worktrees and subfolders share."""
    name = hashlib.sha256(os.fsencode(repository.git_dir.resolve())).hexdigest()[:16]
    return cache_folder() / "repositories" / name


def cached_model(repository: Repository) -> Path:
    return repository_cache(repository) / "model"
