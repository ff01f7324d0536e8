"""Which model a command uses."""

from pathlib import Path

from faultcast.bot.workspace.cache import cached_model
from faultcast.mining.git.repository import Repository
from faultcast.models.storage.folders import BUILTIN, MANIFEST_FILE


def model_folder(repository: Repository, given: Path | None, use_cache: bool) -> Path:
    """The given one, else the clone's last trained one if `use_cache`, else the built-in one."""
    if given:
        return given
    if use_cache and (cached_model(repository) / MANIFEST_FILE).exists():
        return cached_model(repository)
    return BUILTIN
