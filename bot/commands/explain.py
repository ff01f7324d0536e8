"""`faultcast explain`: the story of one file or function."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from faultcast.bot.commands.forecast import Survey, open_survey
from faultcast.bot.report.forecast.build import cited, fixes_to
from faultcast.bot.report.forecast.schema import CompanionFile, PastFix, Story
from faultcast.bot.report.schema import TestToRun
from faultcast.bot.workspace.opening import Source
from faultcast.mining.checks.tests import FunctionEvidence, tests_to_run
from faultcast.mining.history.rules import read_rules
from faultcast.mining.lines.edits import source_file
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.mining.support.userfiles import excerpt
from faultcast.mining.syntax.functions import function_at
from faultcast.mining.timeline.function_past import function_past, text_from_line
from faultcast.mining.timeline.moment import Moment

_MAX_FIXES = 15
_MAX_COMPANIONS = 5


def explain_place(source: Source, place: str, model: Path | None, use_cache: bool = False) -> Story:
    """`place` is PATH or PATH:LINE."""
    named = re.fullmatch(r"(.+?)(?::(\d{1,9})(?::\d+)?)?", place, re.DOTALL)
    if not named:
        raise FaultcastError("Name a file to explain, such as src/Cart.java:41.")
    with open_survey(source, model, use_cache) as survey:
        repository, dataset, version = survey.workspace.repository, survey.dataset, survey.version
        row = _find(survey, source.repo, named[1])
        path, forecast = version.paths[row], survey.forecast()
        scope = read_rules(repository, forecast.at, survey.workspace.options.scope).scope
        moment = Moment(
            repository.blobs, scope, dataset.timeline, len(dataset.timeline), forecast.at
        )
        fixes, function, evidence = fixes_to(dataset, version.files[row]), None, []
        if named[2]:
            file, line = source_file(repository.blobs, path, version.blobs[row]), int(named[2])
            if not 0 < line < len(file.lines):
                raise FaultcastError(
                    f"{printable(path)} has lines 1 to {len(file.lines) - 1}, and no line {line}."
                )
            if function := function_at(file, line):
                text = text_from_line(file, function.name_line)
                past = function_past(
                    moment, file.language, path, text, function.name.encode(), thorough=True
                )
                evidence, own = (
                    [FunctionEvidence(path, function.name, past)],
                    {it.change for it in past},
                )
                fixes = [it for it in fixes if dataset.history.edits.change[it] in own]
        return Story(
            at=forecast.at,
            model=forecast.model,
            file=next(it for it in forecast.files if it.path == printable(path)),
            files=len(forecast.files),
            function=function.name if function else None,
            start=function.start if function else None,
            end=function.end if function else None,
            fixes=_with_causes(survey, fixes[:_MAX_FIXES]),
            companions=[
                CompanionFile(path=printable(it.path), together=it.together, changes=it.changes)
                for it in moment.companions(path)
                if it.path in version.paths
            ][:_MAX_COMPANIONS],
            tests=[
                TestToRun(path=printable(it.path), why=printable(it.why))
                for it in tests_to_run(moment, {path: 1.0}, evidence, [])
            ],
        )


def _find(survey: Survey, repo: Path, typed: str) -> int:
    """By its path from the repository's root or from here, or by an ending that only it has."""
    paths, origin = survey.version.paths, survey.workspace.repository.origin
    name = os.path.relpath(repo.absolute() / typed, repo.absolute()).replace("\\", "/")
    from_here = os.path.normpath(origin.git("rev-parse", "--show-prefix") + name).replace("\\", "/")
    found = [it for it in (from_here, name) if it in paths][:1] or [
        it for it in paths if it.endswith(f"/{name}")
    ]
    if len(found) == 1:
        return paths.index(found[0])
    if found:
        raise FaultcastError(
            f"{excerpt(typed)} fits both {printable(found[0])} and {printable(found[1])}. "
            "Write more of the path."
        )
    if survey.workspace.repository.blobs.find(survey.workspace.until, from_here):
        why = survey.workspace.options.scope.skip_reason(from_here) or "generated or unreadable"
        raise FaultcastError(
            f"{excerpt(typed)} is not production code that Faultcast reads ({why})."
        )
    raise FaultcastError(
        f"{survey.workspace.until[:10]} has no file {excerpt(typed)}. Check the path, or "
        "name a commit with --at."
    )


def _with_causes(survey: Survey, fixes: Sequence[int]) -> list[PastFix]:
    dataset, change_of = survey.dataset, survey.dataset.history.edits.change
    causes: dict[int, list[int]] = {fix: [] for fix in fixes}
    for link in dataset.links:
        if link.fix in causes and not dataset.history.changes.discounted[change_of[link.inducing]]:
            causes[link.fix].append(change_of[link.inducing])
    return [
        PastFix(
            **dict(cited(dataset.changes[change_of[fix]])),
            caused_by=[cited(dataset.changes[it]) for it in own],
        )
        for fix, own in causes.items()
    ]
