"""Decides which files are production code, given a path and what the repository says of itself."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from msgspec import Struct

from faultcast.syntax.languages.registry import (
    UNREAD_LANGUAGE_OF,
    extension_of,
    is_read,
    language_of,
    stem_of,
)
from faultcast.syntax.languages.skipping import SkipReason

ATTRIBUTES_FILE = ".gitattributes"
_ATTRIBUTE_LINE = re.compile(r'\s*(?:"([^"]+)"|([^\s#!]\S*))')
_LINGUIST = re.compile(r"\s([-!]?)linguist-(generated|vendored)(?:=(\w+))?(?!\S)")


class Attribute(NamedTuple):
    """`linguist-generated` or `linguist-vendored`, set or unset for a glob."""

    glob: str  # from the repository's root
    reason: SkipReason
    is_set: bool


class Scope(Struct, frozen=True, dict=True):
    """The files that are mined and scored.

    `exclude` beats `include`, which beats the attributes, which beat `used`, which beats the
    usual meaning of a path, which beats `set_apart`.
    """

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()  # a later one beats an earlier one
    used: tuple[str, ...] = ()  # files that production code imports, whatever their names suggest
    # What manifests and imports show to be no part of the product. An entry is a file, a
    # `folder/`, or `folder/*` for the files directly in it. The longest one that fits a path
    # decides, and None takes a folder back into the product.
    set_apart: tuple[tuple[str, SkipReason | None], ...] = ()

    def skip_reason(self, path: str) -> SkipReason | None:
        """Why `path` is left out, or None for production code."""
        if path not in self._reasons:
            self._reasons[path] = self._find_reason(path)
        return self._reasons[path]

    def _find_reason(self, path: str) -> SkipReason | None:
        usual = _usual_reason(path)
        if usual is SkipReason.NOT_SOURCE and not _is_source(path):
            return usual
        if self.is_excluded(path):
            return SkipReason.EXCLUDED
        if not self.is_included(path):
            marked = self._marks(path)
            if reason := next((why for why, is_set in marked.items() if is_set), None):
                return reason
            if path in self._used:
                return None
            if usual in marked:  # its name may still tell a test
                usual = _usual_reason(path.rpartition("/")[2])
            if usual and usual not in marked:
                return usual
            if reason := self.reason_set_apart(path):
                return reason
        return None if is_read(path) else SkipReason.OTHER_LANGUAGE

    def is_excluded(self, path: str) -> bool:
        return bool(self.exclude) and _matcher(self.exclude)(path)

    def is_included(self, path: str) -> bool:
        return bool(self.include) and _matcher(self.include)(path)

    def is_written_by_hand(self, path: str) -> bool:
        """Whether the file is to be read, whatever its header says."""
        is_unmarked = self._marks(path).get(SkipReason.GENERATED) is False
        return self.is_included(path) or is_unmarked or path in self._used

    def is_ruled_out(self, path: str) -> bool:
        """Whether the settings or the attributes leave the file out. No import overrules those."""
        return self.is_excluded(path) or any(self._marks(path).values())

    def reason_set_apart(self, path: str) -> SkipReason | None:
        if not self.set_apart:
            return None
        if reason := self._set_apart.get(path[: path.rfind("/") + 1] + "*"):
            return reason
        while path:
            if path in self._set_apart:
                return self._set_apart[path]
            path = path[: path.rfind("/", 0, -1) + 1]
        return None

    @cached_property
    def _reasons(self) -> dict[str, SkipReason | None]:
        return {}

    @cached_property
    def _used(self) -> frozenset[str]:
        return frozenset(self.used)

    @cached_property
    def _set_apart(self) -> dict[str, SkipReason | None]:
        return dict(self.set_apart)

    def _marks(self, path: str) -> dict[SkipReason, bool]:
        return _marks(self.attributes, path) if self.attributes else {}


def read_attributes(files: Mapping[str, bytes]) -> tuple[Attribute, ...]:
    """From .gitattributes files by path. As in git, a deeper file has the last word."""
    found = []
    for path in sorted(files, key=lambda path: path.count("/")):
        folder = path.removesuffix(ATTRIBUTES_FILE)
        for line in files[path].decode("utf-8-sig", "replace").splitlines():
            if not (entry := _ATTRIBUTE_LINE.match(line)):
                continue
            pattern = entry[1] or entry[2]
            glob = folder + (pattern.lstrip("/") if "/" in pattern else f"**/{pattern}")
            for sign, kind, value in _LINGUIST.findall(line, entry.end()):
                if not pattern.endswith("/"):  # git applies no attribute through a folder
                    found.append(Attribute(glob, SkipReason(kind), not sign and value != "false"))
    return tuple(found)


def _is_source(path: str) -> bool:
    is_code = is_read(path) or extension_of(path) in UNREAD_LANGUAGE_OF
    return is_code and not stem_of(path).endswith(".gradle")


@lru_cache(maxsize=1 << 16)
def _usual_reason(path: str) -> SkipReason | None:
    if not _is_source(path):
        return SkipReason.NOT_SOURCE
    return language_of(path).paths.skip_reason(path.rpartition("/")[0], stem_of(path))


@lru_cache(maxsize=1 << 16)
def _marks(attributes: tuple[Attribute, ...], path: str) -> dict[SkipReason, bool]:
    return {each.reason: each.is_set for each in attributes if _exact_matcher(each.glob)(path)}


@cache
def _exact_matcher(pattern: str) -> Callable[[str], bool]:
    from wcmatch import glob

    matches = glob.compile(pattern, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX).match
    # Matching is slow, and most paths lack the plain text at the pattern's start or end.
    plain = re.split(r"[][*?\\/]", pattern)
    start, end = plain[0], plain[-1]
    return lambda path: path.startswith(start) and path.endswith(end) and matches(path)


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
