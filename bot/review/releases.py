"""Tells release tags from others, and finds the release before one."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from faultcast.mining.git.repository import Repository

_DOTTED = re.compile(r"v?(\d+(?:[._]\d+)+)")
_PLAIN = re.compile(r"v?(\d+(?:-\d+)*)")
_FINAL = re.compile(r"[.-](?:final|release|ga)$")


class _Name(NamedTuple):
    series: str  # such as "core-" in a repository of several packages
    numbers: list[int]
    suffix: str  # such as "-rc1"


def is_release(tag: str, pattern: str | None) -> bool:
    return fnmatchcase(tag, pattern or "*") and _parse(tag) is not None


def previous_release(
    repository: Repository, tag: str, commit: str, pattern: str | None
) -> str | None:
    """The highest final version below `tag` in its series, which may be on a release branch.

    Where there is none, as when only candidates are tagged so, any version counts.
    """
    this = _parse(tag)
    earlier = []
    listing = repository.origin.git("for-each-ref", "--format=%(refname:strip=2)", "refs/tags")
    for other in listing.split("\n"):
        name = _parse(other) if is_release(other, pattern) else None
        if this and name and name.series == this.series and name.numbers < this.numbers:
            earlier.append((not name.suffix, name.numbers, other))
    for *_, other in sorted(earlier, reverse=True):
        found = repository.origin.find(f"refs/tags/{other}")
        # A tag such as v2 may have been moved to this commit, or past it.
        if found and repository.merge_bases(found, commit) not in ([], [commit]):
            return other
    return None


def _parse(tag: str) -> _Name | None:
    name = _FINAL.sub("", tag.lower())
    if not (found := _DOTTED.search(name) or _PLAIN.search(name)):
        return None
    numbers = [int(part) for part in re.split(r"[._-]", found[1])]
    return _Name(name[: found.start()], numbers, name[found.end() :])
