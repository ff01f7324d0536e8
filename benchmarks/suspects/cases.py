"""Regressions with a known cause, each among the changes between two releases."""

import csv
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from faultcast.bot.workspace.opening import Workspace
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patch_parser import parse_hunks
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.tags import place_tags
from faultcast.mining.suspects.traces import printed_frames
from faultcast.syntax.languages.registry import SOURCE_GLOBS, stem_of
from faultcast.syntax.languages.skipping import SkipReason

FEWEST_CHANGES, MOST_CHANGES = 8, 300  # between the two releases
TEST, TRACE, REPORT = "failing test", "stack trace", "report"
_FRAMES_OF_A_TRACE = 3
# A fix's message gives its cause away in such a paragraph.
_NAMES_THE_CAUSE = re.compile(
    r"\b[0-9a-f]{7,40}\b(?<![a-f]{7})|#\d{3,}|regress|introduced|^[\w-]+-(?:by|at):|^Fixes:",
    re.IGNORECASE | re.MULTILINE,
)


class Link(Struct, frozen=True):
    fix: str
    cause: str
    tests: list[str]  # the failing classes, if tests confirm it


class Case(Struct, frozen=True):
    good: str
    bad: str
    cause: str  # the change that brought the inducing commit in
    evidence: dict[str, str]  # by kind


def read_links(data: Path) -> dict[str, list[Link]]:
    """By OWNER+NAME."""
    found = defaultdict(list)
    for name in ("regressions/regressions.csv", "named-causes/links.csv"):
        with (data / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                tests = row.get("failing_tests", "").split()
                link = Link(row["fix_commit"], row["inducing_commit"], tests)
                found[row["repo"].replace("/", "+")].append(link)
    return dict(found)


def cases_of(opened: Workspace, links: list[Link]) -> Iterator[Case]:
    """The bad commit is the next release, or the commit before the fix if that comes sooner."""
    repository = opened.repository
    changes = walk_changes(repository, opened.until, None)
    line = [number for number, change in enumerate(changes) if not change.depth]
    number_of = {
        commit: number
        for number, change in enumerate(changes)
        for commit in (change.commit, *(inner.commit for inner in change.merged))
    }
    releases = sorted({line[tag.change] for tag in place_tags(repository, changes)})
    for link in links:
        cause, fix = number_of.get(link.cause), number_of.get(link.fix)
        if cause is None or fix is None or not (at := bisect_left(releases, cause)):
            continue
        good = releases[at - 1]
        bad = min([line[bisect_left(line, fix) - 1], *releases[at : at + 1]])
        if cause <= bad and FEWEST_CHANGES <= bad - good <= MOST_CHANGES:
            commits = (changes[number].commit for number in (good, bad, cause))
            yield Case(*commits, _evidence(opened, link))


def _evidence(opened: Workspace, link: Link) -> dict[str, str]:
    """The test lines that the fix adds, and its message without what names the cause."""
    repository, evidence = opened.repository, {}
    failing = {name.rpartition(".")[2].partition("$")[0] for name in link.tests}
    parent = repository.resolve(f"{link.fix}^")
    [patches] = stream_patches(repository, [(link.fix, parent)], SOURCE_GLOBS)
    tests = [
        (patch.path, b"".join(hunk.new_text for hunk in parse_hunks(patch.body)))
        for patch in patches
        if opened.options.scope.skip_reason(patch.path) is SkipReason.TEST
        if not failing or stem_of(patch.path) in failing
    ]
    if tests := [f"{path}\n{text.decode(errors='replace')}" for path, text in tests if text]:
        evidence[TEST] = "\n".join(tests)
    if not link.tests:
        message = repository.git("log", "-1", "--format=%B", link.fix)
        paragraphs = message.split("\n\n")
        traces = [it for it in paragraphs if len(printed_frames(it)) >= _FRAMES_OF_A_TRACE]
        prose = [it for it in paragraphs[1:] if not _NAMES_THE_CAUSE.search(it)]
        if traces:
            evidence[TRACE] = "\n\n".join(traces)
        elif prose:
            evidence[REPORT] = "\n\n".join(prose)
    return evidence
