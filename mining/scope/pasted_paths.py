"""Finds the repository's file for a path that was written elsewhere, as in a stack trace."""

import re
from collections.abc import Iterable

from faultcast.mining.support.sequences import shared_start

_SEPARATOR = re.compile(r"[/\\]+")
_INSTALLED = re.compile(r"(?:.*[/\\])?(?:site|dist)-packages[/\\]")


def closest_paths(pasted: str, paths: Iterable[str]) -> list[str]:
    """The paths that share the longest ending with `pasted`, if that ending is enough to go by.

    It is enough when it is the whole of either path, or holds a folder as well as the file's name.
    Of an installed Python package's path, all that follows `site-packages` must fit.
    """
    installed = _INSTALLED.match(pasted)
    wanted = _SEPARATOR.split(pasted[installed.end() if installed else 0 :])
    shared = {}
    for path in paths:
        parts = path.split("/")
        length = shared_start(wanted[::-1], parts[::-1])
        if length >= (len(wanted) if installed else min(2, len(wanted), len(parts))):
            shared[path] = length
    longest = max(shared.values(), default=0)
    return [path for path, length in shared.items() if length == longest]
