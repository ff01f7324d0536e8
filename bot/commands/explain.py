"""`faultcast explain`: the story of one file or function."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from faultcast.bot.commands.forecast import ForecastRun, check_since, run_forecast
from faultcast.bot.commands.past_changes import all_checks, as_of, score_changes
from faultcast.bot.commands.score import Scoring
from faultcast.bot.messages.logs import without_tracker_hint
from faultcast.bot.report.forecast.build import cited, fixes_to
from faultcast.bot.report.forecast.schema import Cause, CompanionFile, PastFix, Story, StoryChange
from faultcast.bot.report.schema import TestToRun
from faultcast.bot.report.sentences.wording import in_words
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.evidence.tests import FunctionEvidence, tests_to_run
from faultcast.mining.git.tree import Tree
from faultcast.mining.git.uncommitted import uncommitted_tree
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.szz import Known
from faultcast.mining.lines.edits import source_file
from faultcast.mining.scope.pasted_paths import closest_paths
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.mining.timeline.function_past import PastEdit, edits_since, function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at

_PLACE = re.compile(r"(.+?)(?::(\d{1,9})(?:[:-]\d+)?)?", re.DOTALL)  # a column or an end may follow
_ALL_LINES = range(1 << 30)
_MAX_FIXES = 15
_MAX_COMPANIONS = 5


def explain_place(
    source: Source,
    place: str,
    model: Path | None,
    use_cache: bool = False,
    since: str | None = None,
) -> Story:
    """The story of PATH or PATH:LINE. With no revision, LINE counts in the file on disk."""
    if not (named := _PLACE.fullmatch(place)):
        raise FaultcastError("Name a file to explain, such as src/Cart.java:41.")
    with open_workspace(replace(source, until=source.until or "HEAD")) as workspace:
        check_since(workspace, since)
        scope = read_rules(
            workspace.repository, workspace.until, workspace.options.scope, workspace.options.cache
        ).scope
        path = _find(workspace, scope, named[1])
        line = int(named[2]) if named[2] else None
        file = None if line is None else _read(workspace, path, line, on_disk=not source.until)
        with without_tracker_hint():
            run = run_forecast(workspace, model, use_cache)
        if path not in run.version.paths:
            raise _not_read(path, "generated or unreadable")
        return _story(run, scope, path, file, line, since)


def _story(
    run: ForecastRun,
    scope: Scope,
    path: str,
    file: SourceFile | None,
    line: int | None,
    since: str | None,
) -> Story:
    dataset, version = run.dataset, run.version
    forecast = run.forecast()
    blobs = run.workspace.repository.blobs
    view = RepositoryView(blobs, scope, dataset.timeline, len(dataset.timeline), forecast.at)
    fixes = fixes_to(dataset, version.files[version.paths.index(path)])
    evidence = []
    function = function_at(file, line) if file and line else None
    if file and function:
        past = function_past(view, file, path, function.name_line, thorough=True)
        evidence.append(FunctionEvidence(path, function.name, past))
        fixes = _fixes_among(run, past)
    changes = (
        []
        if since is None
        else _changes_since(run, view, since, path, file if function else None, line)
    )
    return Story(
        at=forecast.at,
        model=forecast.model,
        file=next(ranked for ranked in forecast.files if ranked.path == printable(path)),
        files=len(forecast.files),
        line=line,
        function=function.name if function else None,
        start=function.start if function else None,
        end=function.end if function else None,
        since=None if since is None else run.workspace.repository.resolve(since),
        changes=changes,
        fixes=_with_causes(run, fixes[:_MAX_FIXES]),
        companions=[
            CompanionFile(
                path=printable(other.path), together=other.together, changes=other.changes
            )
            for other in view.companions(path)
            if other.path in version.paths
        ][:_MAX_COMPANIONS],
        tests=[
            TestToRun(path=printable(test.path), why=in_words(test.why))
            for test in tests_to_run(view, {path: 1.0}, evidence, [])
        ],
    )


def _fixes_among(run: ForecastRun, past: Sequence[PastEdit]) -> list[int]:
    """The history's edits in which a fix changed the function, in whichever file it stood."""
    dataset = run.dataset
    return [
        edit
        for step in past
        if step.is_fix and not dataset.history.changes.discounted[step.change]
        for edit in dataset.history.edits_of(step.change)
        if dataset.paths[edit] == step.path
    ]


def _changes_since(
    run: ForecastRun,
    view: RepositoryView,
    since: str,
    path: str,
    file: SourceFile | None,
    line: int | None,
) -> list[StoryChange]:
    """The changes to the function at that line of `file`, or else to the whole file at `path`."""
    timeline, repository = view.timeline, run.workspace.repository
    later = set(run.changes_after(since))
    first = min(later, default=len(timeline))
    if file and line:
        past = function_past(view, file, path, line, since=first)
        steps = [(step.change, step.path, step.lines, step.created) for step in past]
    else:
        steps = [
            (
                timeline.change[edit],
                timeline.path_of(edit),
                _ALL_LINES,
                not timeline.blobs_of(edit)[0],
            )
            for edit in edits_since(timeline, path, len(timeline), first)
        ]
    steps = [step for step in steps if step[0] in later]
    changes = [run.dataset.changes[number] for number, *_ in steps]
    reports, found = score_changes(Scoring(repository, run.model), changes), []
    for change, (number, old_path, lines, created) in zip(changes, steps, strict=True):
        checks = all_checks(reports.get(change.commit))
        inside = [
            check for check in checks if check.path == printable(old_path) and check.start in lines
        ]
        found.append(
            StoryChange(
                **dict(cited(change)),
                is_fix=run.dataset.verdicts[number].is_fix,
                created=created,
                checks=as_of(repository, inside, change.commit, view.head),
            )
        )
    return found


def _find(workspace: Workspace, scope: Scope, typed: str) -> str:
    """Finds a file by its path from here or from the root, or by the ending of a pasted path."""
    repository, folder = workspace.repository, workspace.repository.origin.path
    name = typed
    if Path(typed).is_absolute() or (Path(typed).exists() and not (folder / typed).exists()):
        name = os.path.relpath(Path(typed).resolve(), folder.resolve())
    name = posixpath.normpath(name.replace(os.sep, "/"))
    from_here = posixpath.normpath(repository.origin.git("rev-parse", "--show-prefix") + name)
    tree = Tree(repository, workspace.until)
    namesakes = tree.named(posixpath.basename(name.replace("\\", "/")))
    exact = [path for path in (from_here, name) if path in namesakes]
    fitting = exact[:1] or closest_paths(typed if name.startswith("../") else name, namesakes)
    if not fitting:
        raise FaultcastError(
            f"Commit {workspace.until[:7]} has no file {typed!r}. Check the path, or name another "
            "commit with --at. A file has a story once it is committed."
        )
    match [path for path in fitting if not scope.skip_reason(path)]:
        case []:
            raise _not_read(fitting[0], str(scope.skip_reason(fitting[0])))
        case [path]:
            return path
        case several:
            both = " and ".join(map(printable, several[:2]))
            raise FaultcastError(f"{typed!r} fits both {both}. Write more of the path.")


def _not_read(path: str, why: str) -> FaultcastError:
    return FaultcastError(f"{printable(path)} is not production code that Faultcast reads ({why}).")


def _read(workspace: Workspace, path: str, line: int, *, on_disk: bool) -> SourceFile:
    repository, commit = workspace.repository, workspace.until
    edited = uncommitted_tree(repository, commit, staged=False) if on_disk else None
    blob = (edited and repository.blobs.find(edited, path)) or repository.blobs.find(commit, path)
    if not blob or repository.blobs.read_small([blob]) == [None]:
        raise _not_read(path, "unreadable")
    file = source_file(repository.blobs, path, blob)
    last = len(file.lines) if file.lines[-1] else len(file.lines) - 1
    if not 0 < line <= last:
        raise FaultcastError(f"{printable(path)} has lines 1 to {last}, and no line {line}.")
    return file


def _with_causes(run: ForecastRun, fixes: Sequence[int]) -> list[PastFix]:
    """The fixes, each with its causes. A cause that is only a weak guess is left out."""
    dataset = run.dataset
    change_of = dataset.history.edits.change
    causes: dict[int, dict[int, Known]] = {fix: {} for fix in fixes}
    for link in dataset.links:
        change = change_of[link.inducing]
        is_likely = link.known is Known.LIKELY and not dataset.history.changes.discounted[change]
        if link.fix in causes and (link.is_stated or is_likely):
            causes[link.fix][change] = link.known
    return [
        PastFix(
            **dict(cited(dataset.changes[change_of[fix]])),
            caused_by=[
                Cause(**dict(cited(dataset.changes[change])), known=known)
                for change, known in inducing.items()
            ],
        )
        for fix, inducing in causes.items()
    ]
