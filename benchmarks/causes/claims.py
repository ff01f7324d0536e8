"""Prints a sample of the causes that our rules find in messages, for a reader to grade.

python -m benchmarks.causes.claims LISTED CLONE...
"""

import random
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.causes.collect import read_listed
from faultcast.mining.fixes.causes import RELEASE_MARK, named_causes
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.named_changes import NamedChanges
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.registry import SOURCE_GLOBS

_SAMPLE, _FROM_EACH = 50, 6


def claims_in(clone: Path, listed: set[str]) -> Iterator[str]:
    """Each claim that gives a link, in random order, with its whole message."""
    with open_repository(clone) as repository:
        changes = walk_changes(repository, head := repository.default_branch(), None)
        reader = ChangeReader(repository, History(), read_rules(repository, head, Scope()))
        claims = [
            (number, cause)
            for number, change in enumerate(changes)
            if not change.joins and change.commit[:10] not in listed
            for cause in named_causes(change.message)
            if cause[0] != RELEASE_MARK
        ]
        random.Random(0).shuffle(claims)
        for number, cause in claims:
            earlier = NamedChanges(repository, [change.commit for change in changes[:number]])
            if earlier.change_named(cause, fix := changes[number]) is None:
                continue
            [patches] = stream_patches(repository, [(fix.commit, fix.parent)], SOURCE_GLOBS)
            if reader.read(fix, patches).shape.code_files:
                yield f"{clone.name} {fix.commit[:10]}, cause: {cause}\n\n{fix.message}"


@click.command()
@click.argument("listed", type=click.Path(exists=True, path_type=Path))
@click.argument("clones", type=click.Path(exists=True, path_type=Path), nargs=-1)
def main(listed: Path, clones: tuple[Path, ...]) -> None:
    """The fixes in the table LISTED are left out."""
    known = {fix[:10] for pairs in read_listed([listed]).values() for fix, _ in pairs}
    found = [
        claim
        for clone in clones
        for _, claim in zip(range(_FROM_EACH), claims_in(clone, known), strict=False)
    ]
    for number, claim in enumerate(random.Random(0).sample(found, min(len(found), _SAMPLE)), 1):
        click.echo(f"===== {number}. {claim}\n")


if __name__ == "__main__":
    main()
