"""How many small real fixes get a check: python -m benchmarks.silence.fixes REPO...

A fix changes behaviour by definition, so one with no check is a miss, whatever reason was given.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.markdown import table
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.verdict import DiffShape
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.scope.production import Scope
from faultcast.models.backtest.checks import SMALL_CHANGE
from faultcast.models.scoring.comparison import compare_change
from faultcast.syntax.languages.registry import SOURCE_GLOBS

_ANY_SMALL_SHAPE = DiffShape(1, 1, 1, 0, 0)


class Fix(NamedTuple):
    commit: str
    language: str
    is_told: bool  # it has a check, or a file that is named as not assessed
    reasons: set[str]  # why its edits were judged harmless


def small_fixes(path: Path) -> Iterator[Fix]:
    """Those that edit existing files, newest first."""
    with open_repository(path) as repository:
        tip, finder = repository.default_branch(), FixFinder()
        reader = ChangeReader(repository, History(), read_rules(repository, tip, Scope()))
        changes = [
            change
            for change in reversed(walk_changes(repository, tip, None))
            if change.parent and not change.joins and finder.judge(change, _ANY_SMALL_SHAPE).is_fix
        ]
        pairs = [(change.commit, change.parent) for change in changes]
        for change, patches in zip(
            changes, stream_patches(repository, pairs, SOURCE_GLOBS), strict=True
        ):
            traced = reader.read(change, patches)
            shape = traced.shape
            edits = [edit for edit in traced.edits if edit.changes_code and edit.patch.old_blob]
            is_small = shape.code_added + shape.code_deleted <= SMALL_CHANGE
            if edits and is_small and finder.judge(change, shape).is_fix:
                comparison = compare_change(traced)
                reasons = {each.harmless for each in comparison.differences}
                is_told = None in reasons or bool(comparison.not_compared)
                yield Fix(
                    change.commit, edits[0].language.name, is_told, set(filter(None, reasons))
                )


@click.command()
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=60, help="The latest fixes of each repository.")
def main(repositories: tuple[Path, ...], count: int) -> None:
    by_language: defaultdict[str, list[Fix]] = defaultdict(list)
    for path in repositories:
        for fix in islice(small_fixes(path), count):
            by_language[fix.language].append(fix)
            if not fix.is_told:
                click.echo(f"No check: {path} {fix.commit[:10]} {', '.join(fix.reasons)}", err=True)
    groups = {"All": [fix for fixes in by_language.values() for fix in fixes], **by_language}
    rows = []
    for name, fixes in groups.items():
        missed = Counter(reason for fix in fixes if not fix.is_told for reason in fix.reasons)
        reasons = ", ".join(f"{reason} {times}" for reason, times in missed.most_common())
        rows.append([name, len(fixes), sum(fix.is_told for fix in fixes) / len(fixes), reasons])
    click.echo(table("Small fixes", ["Language", "Fixes", "With a check", "Reasons given"], rows))


if __name__ == "__main__":
    main()
