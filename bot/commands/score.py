"""`faultcast score`: from revisions to reports."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from faultcast.bot.report.build import build_report
from faultcast.bot.report.schema import Report
from faultcast.bot.settings.reading import read_settings
from faultcast.bot.workspace.cache import cached_model, scoring_cache
from faultcast.mining.git.commits import walk_as_one, walk_changes
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import stream_patches, stream_paths
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.git.uncommitted import uncommitted_tree
from faultcast.mining.history.rules import Rules, read_rules
from faultcast.mining.languages.registry import SOURCE_GLOBS
from faultcast.mining.languages.scope import ATTRIBUTES_FILE
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.scoring.walking import visit
from faultcast.models.storage.folders import BUILTIN, MANIFEST_FILE
from faultcast.models.storage.loading import Model, load_model


def score_range(
    repo: Path,
    base: str | None,
    head: str | None,
    model: Path | None,
    use_cache: bool = False,
    staged: bool = False,
) -> Report:
    """With no `head`, uncommitted work counts too.

    With no `model`, the one in the cache is used if `use_cache`, and else the built-in one.
    """
    if staged and head:
        raise FaultcastError(
            "--staged scores the index, and --head only commits. Give one of them."
        )
    with _open(repo, model, use_cache) as scoring:
        repository = scoring.repository
        tip, contents = _find_head(repository, head, staged)
        is_first_commit = tip != contents and not repository.origin.find("HEAD")
        base_tip = tip if is_first_commit else _find_base(repository, base, tip)
        return scoring.report(base_tip, tip, contents)


def score_each(
    repo: Path, base: str | None, head: str | None, model: Path | None, use_cache: bool = False
) -> Iterator[tuple[Change, Report]]:
    """Every change that has something to score, oldest first."""
    with _open(repo, model, use_cache) as scoring:
        repository = scoring.repository
        tip = repository.resolve(head or "HEAD")
        yield from scoring.reports(_find_base(repository, base, tip), tip)


@dataclass
class Scoring:
    repository: Repository
    model: Model
    _cursor: tuple[tuple[Rules, Sequence[str]], Cursor] | None = field(default=None, init=False)

    def report(self, base_tip: str, head: str, contents: str) -> Report:
        """The base branch's own settings judge the change."""
        repository = self.repository
        if not (bases := repository.merge_bases(base_tip, head)):
            raise FaultcastError(
                f"{base_tip[:10]} and {head[:10]} share no history, so there is no change to "
                "score. Name the branch that the change started from with --base."
            )
        base, pair = bases[0], (contents, repository.joined(bases))
        [paths], [patches] = (
            stream_paths(repository, [pair]),
            stream_patches(repository, [pair], SOURCE_GLOBS),
        )
        if base != base_tip:
            paths, patches = (self._still_differing(each, base_tip) for each in (paths, patches))
        cursor = self._cursor_for(base_tip, None)
        cursor.move_to(base)
        change = walk_as_one(repository, head, base, base if cursor.needs_authors else None)
        if contents != head:
            blank = {"message": "", "merged": ()} if head == base else {}
            change = replace(change, time=max(change.time, int(time.time())), **blank)  # type: ignore[arg-type]
        return build_report(cursor, cursor.read(change, patches), paths, base, head, contents)

    def reports(self, base: str, head: str) -> Iterator[tuple[Change, Report]]:
        repository = self.repository
        changes = [it for it in walk_changes(repository, head, base, mailmap_at=head) if it.parent]
        listings = list(stream_paths(repository, [(it.commit, it.parent) for it in changes]))
        touched = (
            patch.path
            for paths in listings
            for patch in paths
            if patch.path.endswith(ATTRIBUTES_FILE)
        )
        attribute_files = sorted({*touched, *repository.files_named(head, ATTRIBUTES_FILE)})
        visits = visit(
            repository, changes, lambda parent: self._cursor_for(parent, attribute_files)
        )
        for paths, (change, cursor, traced) in zip(listings, visits, strict=True):
            if traced.edits or traced.skipped:
                assert change.parent
                report = build_report(
                    cursor, traced, paths, change.parent, change.commit, change.commit
                )
                if report.files or any(file.trips_gate for file in report.unassessed):
                    yield change, report

    def save(self) -> None:
        if self._cursor:
            self._cursor[1].save()

    def _cursor_for(self, base_tip: str, attribute_files: Sequence[str] | None) -> Cursor:
        settings = read_settings(self.repository, base_tip)
        inputs = (
            read_rules(self.repository, base_tip, settings.scope(), attribute_files),
            settings.fixes,
        )
        if self._cursor is None or self._cursor[0] != inputs:
            self._cursor = (
                inputs,
                Cursor(self.repository, self.model, *inputs, scoring_cache(self.repository)),
            )
        return self._cursor[1]

    def _still_differing(self, patches: list[Patch], base_tip: str) -> list[Patch]:
        """The base branch may have got the same file another way. A merge then leaves it."""
        find = self.repository.blobs.find
        return [
            it
            for it in patches
            if not (it.blob or it.old_blob) or find(base_tip, it.path) != it.blob
        ]


@contextmanager
def _open(repo: Path, model: Path | None, use_cache: bool) -> Iterator[Scoring]:
    with open_repository(repo) as repository:
        if model is None and use_cache and (cached_model(repository) / MANIFEST_FILE).exists():
            model = cached_model(repository)
        yield (scoring := Scoring(repository, load_model(model or BUILTIN)))
        scoring.save()


def _find_head(repository: Repository, head: str | None, staged: bool) -> tuple[str, str]:
    """The last commit, and one that holds the files to score."""
    if head:
        return (tip := repository.resolve(head)), tip
    last = repository.origin.find("HEAD")
    tree = uncommitted_tree(repository, last, staged=staged)
    if last is None and tree in (None, nothing := repository.write("mktree")):
        repository.resolve("HEAD")  # which names the cause
    tip = last or repository.commit_tree(nothing, [])
    return tip, repository.commit_tree(tree, [tip]) if tree else tip


def _find_base(repository: Repository, base: str | None, head: str) -> str:
    if base:
        return repository.resolve(base)
    return repository.default_base(
        head, read_settings(repository, repository.default_base_tip).branch
    )
