"""Finds the settings file in a commit."""

from faultcast.bot.settings.schema import SETTINGS_PATH, Settings, parse_settings
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.errors import FaultcastError

SETTINGS_PATHS = (SETTINGS_PATH, ".github/faultcast.yaml", ".faultcast.yml", ".faultcast.yaml")


def read_settings(repository: Repository, commit: str) -> Settings:
    found = repository.read_files(commit, SETTINGS_PATHS)
    if len(set(found.values())) > 1:
        raise FaultcastError(f"Both {' and '.join(found)} hold settings. Keep one of them.")
    path, content = next(iter(found.items()), (SETTINGS_PATH, None))
    return parse_settings(content, path)
