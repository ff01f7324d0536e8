"""Finds which file of the repository a path in a coverage report stands for.

The path may be absolute, from another machine, or relative to a module. Its end is still the end of
the repository's path. What comes before that end is the same for most files of one report.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from faultcast.mining.coverage.formats import Measured

Parts = tuple[str, ...]


class _Match(NamedTuple):
    path: str
    shared: int  # the number of parts at the end that both paths have
    dropped: Parts  # the start of the report's path
    added: Parts  # the start of the repository's path

    @property
    def shift(self) -> tuple[Parts, Parts]:
        return self.dropped, self.added


def match_paths(
    files: Sequence[Measured], paths: Iterable[str], report_folder: Parts = ()
) -> list[tuple[Measured, list[str]]]:
    """Each measured file that the repository has, with its path, or with several that fit alike.

    `report_folder` is where the report lies in the repository, which is often inside its module.
    """
    by_ending: defaultdict[Parts, list[str]] = defaultdict(list)
    for path in paths:
        parts = tuple(path.split("/"))
        for start in range(len(parts)):
            by_ending[parts[start:]].append(path)
    candidates = [_longest_matches(file, by_ending) for file in files]
    votes = Counter(shift for matches in candidates for shift in {match.shift for match in matches})

    def fit(match: _Match) -> tuple[int, int, int]:
        holds_report = report_folder[: len(match.added)] == match.added
        return match.shared, votes[match.shift], len(match.added) if holds_report else -1

    def is_plausible(match: _Match) -> bool:
        """A file's name alone may be shared by chance."""
        is_name_alone = match.shared == 1 and bool(match.dropped)
        return not is_name_alone or 2 * votes[match.shift] >= len(files) or votes[match.shift] > 2

    chosen: list[tuple[Measured, list[_Match]]] = []
    for file, matches in zip(files, candidates, strict=True):
        if plausible := list(filter(is_plausible, matches)):
            best = max(map(fit, plausible))
            chosen.append((file, [match for match in plausible if fit(match) == best]))
    # A library's file may end like one of ours. Then the path with the usual start is ours.
    most_votes: Counter[str] = Counter()
    for _, matches in chosen:
        for match in matches:
            most_votes[match.path] = max(most_votes[match.path], votes[match.shift])
    return [
        (file, sorted({match.path for match in matches}))
        for file, matches in chosen
        if 2 * votes[matches[0].shift] > most_votes[matches[0].path]
    ]


def _longest_matches(file: Measured, by_ending: dict[Parts, list[str]]) -> list[_Match]:
    matches = []
    for parts in map(_parts, file.names):
        start = next((at for at in range(len(parts)) if parts[at:] in by_ending), None)
        if start is not None:
            shared = len(parts) - start
            matches += [
                _Match(path, shared, parts[:start], tuple(path.split("/"))[:-shared])
                for path in by_ending[parts[start:]]
            ]
    return matches


def _parts(name: str) -> Parts:
    if name.startswith("file:"):
        name = unquote(name.removeprefix("file:"))
    parts = posixpath.normpath(name.replace("\\", "/")).split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
