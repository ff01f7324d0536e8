"""Decides which files are production code, from their paths alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from faultcast.mining.languages.registry import (
    UNREAD_LANGUAGE_OF,
    extension_of,
    is_read,
    language_of,
)
from faultcast.mining.languages.skipping import SkipReason


@dataclass(frozen=True, slots=True)
class Scope:
    """The files that are mined and scored. `exclude` beats `include`, which beats the defaults."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def skip_reason(self, path: str) -> SkipReason | None:
        """Why `path` is left out, or None for production code."""
        folder, _, name = path.rpartition("/")
        stem, readable = name.rpartition(".")[0], is_read(path)
        if not (readable or extension_of(path) in UNREAD_LANGUAGE_OF) or stem.endswith(".gradle"):
            return SkipReason.NOT_SOURCE
        if self.exclude and _matcher(self.exclude)(path):
            return SkipReason.EXCLUDED
        if not self.is_included(path) and (reason := language_of(path).skip_path(folder, stem)):
            return reason
        return None if readable else SkipReason.OTHER_LANGUAGE

    def is_included(self, path: str) -> bool:
        """Whether an `include` glob matches, which also overrules `looks_generated`."""
        return bool(self.include) and _matcher(self.include)(path)


@lru_cache(maxsize=16)
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    """Globs as in .gitignore: a bare name matches at any depth, and a folder covers its files."""
    from wcmatch import glob

    patterns = []
    for written in globs:
        pattern = written.removeprefix(".") if written.startswith("./") else written
        pattern = pattern.rstrip("/")
        pattern = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
        patterns += [pattern, f"{pattern}/**"]
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    return glob.compile(patterns, flags=flags, limit=0).match
