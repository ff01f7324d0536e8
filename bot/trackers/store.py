"""Keeps what was fetched from a tracker, so that the next run asks only for what is new.

It holds keys, kinds, dates and commit ids: no text, no names and no tokens.
"""

import hashlib
import logging
import tempfile
import time
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

log = logging.getLogger(__name__)

FOLDER = "trackers"  # within the cache
_FORMAT = 4
_LIFETIME = 30 * 86_400  # deleted and moved issues leave no trace in a list of updates


class Item(BaseModel):
    """An issue or a merged pull request. Its kinds stay as written, since settings may change."""

    model_config = ConfigDict(frozen=True)

    time: int  # when an issue was opened, or a pull request merged
    updated: int
    labels: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    commit: str | None = None
    closes: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()


class Listing(BaseModel):
    """The stored copy of a tracker's issues or pull requests, by key."""

    started: int = Field(default_factory=lambda: int(time.time()))
    updated: int | None = None  # the newest update seen, by the tracker's own clock
    items: dict[str, Item] = {}


def listing_path(cache: Path, *source: str) -> Path:
    digest = hashlib.sha256(repr((_FORMAT, source)).encode()).hexdigest()
    return cache / FOLDER / f"{digest[:24]}.json"


def load(path: Path) -> Listing:
    """Read a stored list. One that is missing, damaged or too old gives an empty list."""
    try:
        stored = Listing.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return Listing()
    return stored if time.time() - stored.started < _LIFETIME else Listing()


def save(path: Path, stored: Listing) -> None:
    """Write the list atomically. If the cache cannot be written, only warn."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_text(stored.model_dump_json(), encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        log.warning("Cannot cache the tracker's issues in %s: %s.", path.parent, error.strerror)
