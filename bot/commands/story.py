"""The story of one file or function: its fixes, its companions, its tests and its forecast."""

from collections.abc import Sequence
from typing import NamedTuple

from faultcast.bot.commands.forecast import ForecastRun
from faultcast.bot.commands.past_changes import all_checks, as_of, score_changes
from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.build import model_info
from faultcast.bot.report.forecast.build import cited, fixes_to
from faultcast.bot.report.forecast.schema import Cause, CompanionFile, PastFix, Story, StoryChange
from faultcast.bot.report.schema import TestToRun
from faultcast.bot.report.sentences.wording import in_words
from faultcast.bot.workspace.opening import Workspace
from faultcast.mining.evidence.tests import FunctionEvidence, tests_to_run
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.git.log import log_commits
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.szz import Known
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.output import printable
from faultcast.mining.timeline.cursor import HistoryCursor
from faultcast.mining.timeline.function_past import PastEdit, edits_since, function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.mining.timeline.store import HistoryStore
from faultcast.mining.timeline.timeline import Timeline
from faultcast.models.storage.loading import Model
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import Function

_ALL_LINES = range(1 << 30)
_MAX_FIXES = 15
_MAX_COMPANIONS = 5


class Subject(NamedTuple):
    path: str
    line: int | None
    file: SourceFile | None  # if there is a line
    function: Function | None  # that holds the line


def whole_story(run: ForecastRun, rules: Rules, subject: Subject, since: str | None) -> Story:
    dataset, version, forecast = run.dataset, run.version, run.forecast()
    story, past = _story(run.workspace, rules, run.model, dataset.timeline, subject, since)
    if subject.function:
        fixes = _fixes_among(run, past)
    else:
        fixes = fixes_to(dataset, version.files[version.paths.index(subject.path)])
    mined = {
        "file": next(ranked for ranked in forecast.files if ranked.path == story.path),
        "files": len(forecast.files),
        "fixes": _with_causes(run, fixes[:_MAX_FIXES]),
    }
    return story.model_copy(update=mined)


def story_without_mining(
    workspace: Workspace, rules: Rules, model: Model, subject: Subject, since: str | None
) -> Story:
    """A function's story, less the forecast and the causes, which need every line traced."""
    repository, until, options = workspace.repository, workspace.until, workspace.options
    [head] = _changes(repository, [until])
    finder = FixFinder(options.reports, options.fix_list, known_until=head.time)
    cursor = HistoryCursor(
        repository, rules, finder.judge, HistoryStore(repository, Cache(), "", ())
    )
    cursor.move_to(until)
    story, past = _story(workspace, rules, model, cursor.timeline, subject, since)
    commits = [cursor.timeline.commits[step.change] for step in past if step.is_fix][:_MAX_FIXES]
    fixes = [PastFix(**dict(cited(fix)), caused_by=[]) for fix in _changes(repository, commits)]
    return story.model_copy(update={"fixes": fixes})


def _story(
    workspace: Workspace,
    rules: Rules,
    model: Model,
    timeline: Timeline,
    subject: Subject,
    since: str | None,
) -> tuple[Story, list[PastEdit]]:
    """The part of a story that a timeline can tell, and the past of its function, if any."""
    repository, until = workspace.repository, workspace.until
    view = RepositoryView(repository.blobs, rules.scope, timeline, len(timeline), until)
    path, line, file, function = subject
    past, evidence = [], []
    if file and function:
        past = function_past(view, file, path, function.name_line, thorough=True)
        evidence.append(FunctionEvidence(path, function.name, past))
    since = None if since is None else repository.resolve(since)
    story = Story(
        at=until,
        model=model_info(model, timeline.commits),
        path=printable(path),
        line=line,
        function=function.name if function else None,
        start=function.start if function else None,
        end=function.end if function else None,
        since=since,
        changes=_changes_since(Scoring(repository, model), view, since, subject) if since else [],
        fixes=[],
        companions=[
            CompanionFile(
                path=printable(other.path), together=other.together, changes=other.changes
            )
            for other in view.companions(path)
            if other.path in repository.files_at(until)
        ][:_MAX_COMPANIONS],
        tests=[
            TestToRun(path=printable(test.path), why=in_words(test.why))
            for test in tests_to_run(view, {path: 1.0}, evidence, [])
        ],
    )
    return story, past


def _changes_since(
    scoring: Scoring, view: RepositoryView, since: str, subject: Subject
) -> list[StoryChange]:
    """The changes to the subject that the commit `since` lacks."""
    timeline, repository, path = view.timeline, scoring.repository, subject.path
    before = repository.ancestors(since)
    later = {number for number, commit in enumerate(timeline.commits) if commit not in before}
    first = min(later, default=len(timeline))
    if subject.function and subject.file and subject.line:
        past = function_past(view, subject.file, path, subject.line, since=first)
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
    changes = _changes(repository, [timeline.commits[number] for number, *_ in steps])
    fixes = timeline.fixes_among(number for number, *_ in steps)
    reports, found = score_changes(scoring, changes), []
    for change, (number, old_path, lines, created) in zip(changes, steps, strict=True):
        checks = all_checks(reports.get(change.commit))
        inside = [
            check for check in checks if check.path == printable(old_path) and check.start in lines
        ]
        found.append(
            StoryChange(
                **dict(cited(change)),
                is_fix=number in fixes,
                created=created,
                checks=as_of(repository, inside, change.commit, view.head),
            )
        )
    return found


def _changes(repository: Repository, commits: Sequence[str]) -> list[Change]:
    """Enough of each change to cite it and to score it."""
    found = {
        commit.id: Change(
            commit.id, commit.time, "", commit.message, parent=next(iter(commit.parents), None)
        )
        for commit in (log_commits(repository, ["--no-walk", *commits]) if commits else ())
    }
    return [found[commit] for commit in commits]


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
