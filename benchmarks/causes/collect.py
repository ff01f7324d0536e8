"""Mines a repository once, and keeps each listed fix as SZZ would see it."""

import csv
import pickle
from collections import defaultdict
from copy import copy
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.replay import Replay
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import Link
from faultcast.mining.lines.marks import no_marks
from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile


class Fix(Struct):
    """A listed fix, with the numbers of the changes that hold it and its listed causes."""

    change: int
    causes: set[int]
    traced: TracedChange
    old_texts: list[bytes]

    def restored(self) -> TracedChange:
        edits = [
            replace(
                edit,
                before=SourceFile(language, lambda text=text: text),
                after=SourceFile(language, bytes),
            )
            for edit, text in zip(self.traced.edits, self.old_texts, strict=True)
            for language in [language_of(edit.patch.path)]
        ]
        return replace(self.traced, edits=edits)


class Collected(Struct):
    history: History
    links: list[Link]  # as `mine` finds them, with the messages in sight
    fixes: list[Fix]
    listed: int  # links in the data
    pairs: list[tuple[int, int]] = field(default_factory=list)  # those on this branch, as changes


def read_listed(tables: list[Path]) -> dict[str, list[tuple[str, str]]]:
    """For each repository, its pairs of a fix's id and an inducing commit's id."""
    listed = defaultdict(list)
    for table in tables:
        for row in csv.DictReader(table.read_text().splitlines()):
            causes = (row.get("inducing_commits") or row["inducing_commit"]).split()
            fixes = row["fix_commit"].split()
            listed[row["repo"]] += [(fix, cause) for fix in fixes for cause in causes]
    return listed


def collect(clone: Path, listed: list[tuple[str, str]], out: Path) -> None:
    with open_repository(clone) as repository:
        head = repository.default_branch()
        changes = walk_changes(repository, head, None)
        holders = {
            commit.commit[:8]: number
            for number, change in enumerate(changes)
            for commit in (change, *change.merged)
        }
        pairs = [
            (holders[fix[:8]], holders[cause[:8]])
            for fix, cause in listed
            if fix[:8] in holders and cause[:8] in holders
        ]
        causes = defaultdict(set)
        for fix, cause in pairs:
            causes[fix].add(cause)
        reader = ChangeReader(repository, History(), read_rules(repository, head, Scope()))
        replay, fixes = Replay(reader, FixFinder().judge), []
        for number, traced in enumerate(replay.changes(changes[: max(causes, default=0) + 1])):
            if number in causes:
                texts = [edit.before.text for edit in traced.edits]
                fixes.append(Fix(number, causes[number], _frozen(traced), texts))
    for file in reader.history.files:
        file.marks, file.gone = no_marks(), {}
    out.write_bytes(
        pickle.dumps(Collected(reader.history, replay.links, fixes, len(listed), pairs))
    )


def _frozen(traced: TracedChange) -> TracedChange:
    """A copy that later changes do not alter, and that holds no open repository."""
    return replace(
        traced,
        patches=[],
        edits=[
            replace(edit, before=None, after=None, marks=copy(edit.marks)) for edit in traced.edits
        ],
        files=[
            file and replace(file, edits=file.edits[:], gone=dict(file.gone))
            for file in traced.files
        ],
    )
