"""`faultcast score`: finds the change that the user means. `pipeline.py` then scores it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.bot.commands.pipeline import ExaminedChange, Revisions, examine, report_on
from faultcast.bot.report.schema import Report
from faultcast.bot.settings.reading import read_settings
from faultcast.bot.settings.schema import Settings
from faultcast.bot.workspace.cache import scoring_cache
from faultcast.bot.workspace.model_choice import model_folder
from faultcast.mining.git.commits import walk_as_one
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import stream_patches, stream_paths
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.git.uncommitted import uncommitted_tree
from faultcast.mining.history.rules import Rules, read_rules
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.storage.loading import Model, load_model
from faultcast.syntax.languages.registry import SOURCE_GLOBS

if TYPE_CHECKING:
    from faultcast.bot.verify.results import Results


def score_range(
    repo: Path,
    base: str | None,
    head: str | None,
    model: Path | None,
    use_cache: bool = False,
    staged: bool = False,
    coverage: Sequence[Path] = (),
    results: "Results | None" = None,
) -> Report:
    """With no `head`, uncommitted work counts too.

    With no `model`, the one in the cache is used if `use_cache`, and else the built-in one.
    `results` are those that `verify` found for the same head, in another job.
    """
    with examine_range(repo, base, head, model, use_cache, staged) as (repository, change):
        if not (coverage or results):
            return report_on(change)
        from faultcast.bot.commands.testing import report_with_tests  # rarely needed

        return report_with_tests(repository, change, coverage, results)


@contextmanager
def examine_range(
    repo: Path,
    base: str | None,
    head: str | None,
    model: Path | None,
    use_cache: bool = False,
    staged: bool = False,
) -> Iterator[tuple[Repository, ExaminedChange]]:
    """The first half of `score_range`. The repository stays open inside the block."""
    if staged and head:
        raise FaultcastError(
            "--staged scores the index, and --head only commits. Give one of them."
        )
    with open_repository(repo) as repository:
        scoring = Scoring(repository, load_model(model_folder(repository, model, use_cache)))
        tip, contents = _find_head(repository, head, staged)
        is_first_commit = tip != contents and not repository.origin.find("HEAD")
        base_tip = tip if is_first_commit else find_base(repository, base, tip)
        yield repository, scoring.examine(base_tip, tip, contents)
        scoring.save()


class Scoring(Struct):
    repository: Repository
    model: Model
    settings: Settings = field(default_factory=Settings.model_construct)  # where the cursor stands
    _cursor: Cursor | None = None
    _cursor_inputs: tuple[Rules, Sequence[str]] | None = None

    def report(self, base_tip: str, head: str, contents: str) -> Report:
        return report_on(self.examine(base_tip, head, contents))

    def examine(self, base_tip: str, head: str, contents: str) -> ExaminedChange:
        """The base branch's own settings judge the change."""
        repository = self.repository
        if not (bases := repository.merge_bases(base_tip, head)):
            raise FaultcastError(
                f"{base_tip[:10]} and {head[:10]} share no history, so there is no change to "
                "score. Name the branch that the change started from with --base."
            )
        start = bases[0]
        if contents != head:  # a merge that is not committed yet may bring in more of the base
            bases = repository.merge_bases(base_tip, contents)
        base = bases[0]
        revisions = Revisions(base_tip, base, repository.joined(bases), head, contents)
        pair = (contents, revisions.old_contents)
        [paths] = stream_paths(repository, [pair])
        [patches] = stream_patches(repository, [pair], SOURCE_GLOBS)
        if base != base_tip:
            paths = self._still_differing(paths, base_tip)
            patches = self._still_differing(patches, base_tip)
        cursor = self.cursor_for(base_tip)
        cursor.move_to(base)
        change = walk_as_one(repository, head, start, base if cursor.needs_authors else None)
        if contents != head:
            change = replace(change, parent=base, time=max(change.time, int(time.time())))
            if head == start:  # the work has no commit yet, and the head's message is not its own
                change = replace(change, message="", merged=())
        return examine(cursor, cursor.read(change, patches), paths, revisions, self.settings)

    def cursor_at(self, commit: str) -> Cursor:
        cursor = self.cursor_for(commit)
        cursor.move_to(commit)
        return cursor

    def save(self) -> None:
        if self._cursor:
            self._cursor.save()

    def cursor_for(self, base_tip: str) -> Cursor:
        settings = self.settings = read_settings(self.repository, base_tip)
        cache = scoring_cache(self.repository)
        rules = read_rules(self.repository, base_tip, settings.scope(), cache)
        if self._cursor is None or self._cursor_inputs != (rules, settings.fixes):
            self._cursor = Cursor(self.repository, self.model, rules, settings.fixes, cache)
            self._cursor_inputs = (rules, settings.fixes)
        return self._cursor

    def _still_differing(self, patches: list[Patch], base_tip: str) -> list[Patch]:
        """The base branch may have got the same file another way. A merge then leaves it."""
        find = self.repository.blobs.find
        return [
            patch
            for patch in patches
            if not (patch.blob or patch.old_blob) or find(base_tip, patch.path) != patch.blob
        ]


def _find_head(repository: Repository, head: str | None, staged: bool) -> tuple[str, str]:
    """The last commit, and one that holds the files to score."""
    if head:
        tip = repository.resolve(head)
        return tip, tip
    last = repository.origin.find("HEAD")
    tree = uncommitted_tree(repository, last, staged=staged)
    tip = last or _empty_root(repository, tree)
    if not tree:
        return tip, tip
    merged = repository.origin.find("MERGE_HEAD")
    return tip, repository.commit_tree(tree, [tip, merged] if merged else [tip])


def _empty_root(repository: Repository, tree: str | None) -> str:
    """Stands in for HEAD before the first commit, whose files are in `tree`."""
    empty_tree = repository.write("mktree")
    if tree in (None, empty_tree):
        repository.resolve("HEAD")  # fails, and names the cause
    return repository.commit_tree(empty_tree, [])


def find_base(repository: Repository, base: str | None, head: str) -> str:
    if base:
        return repository.resolve(base)
    settings = read_settings(repository, repository.default_base_tip)
    return repository.default_base(head, settings.branch)
