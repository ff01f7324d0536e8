"""The folder that action.yml carries between jobs: the clone, and the cache that is keyed by it."""

import logging
from pathlib import Path
from typing import Self

from msgspec import Struct

from faultcast.bot.forges.install.folders import is_sealed, remove, seal
from faultcast.mining.git.fetch import ScratchClone
from faultcast.mining.git.process import GitError

log = logging.getLogger(__name__)


class KeptFolder(Struct, frozen=True):
    path: Path

    @classmethod
    def open(cls, path: Path) -> Self:
        """Empty, unless it is just as a trusted run left it."""
        if path.exists() and not is_sealed(path):
            log.info("The kept history is damaged, so it is fetched again.")
            remove(path)
        return cls(path)

    @property
    def clone(self) -> Path:
        return self.path / "history.git"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    def leave_for_later(self, clone: ScratchClone) -> bool:
        try:
            clone.stand_alone()
            seal(self.path)
        except (GitError, OSError) as error:
            log.warning("The history is not kept for later jobs: %s", error)
            return False
        return True
