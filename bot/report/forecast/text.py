"""A forecast or a story, for a terminal."""

from collections.abc import Iterator
from itertools import islice

from faultcast.bot.report.forecast.schema import CitedChange, FileForecast, Forecast, Since, Story
from faultcast.bot.report.forecast.wording import (
    SHOWN_FILES,
    SHOWN_MODULES,
    in_view,
    plan_summary,
    summary,
)
from faultcast.bot.report.render.text import INDENT, LEVEL_COLOURS, Pen, check_lines, model_lines
from faultcast.bot.report.render.wording import count, day, percent


def forecast_text(forecast: Forecast, colour: bool = False) -> str:
    return "".join(f"{line}\n" for line in _forecast_lines(forecast, Pen(colour)))


def story_text(story: Story, colour: bool = False) -> str:
    return "".join(f"{line}\n" for line in _story_lines(story, Pen(colour)))


def _forecast_lines(forecast: Forecast, pen: Pen) -> Iterator[str]:
    yield pen.sentence(summary(forecast))
    if forecast.since:
        yield from _since_lines(forecast.since, pen)
    if files := in_view(forecast):
        yield f"\n{pen('Riskiest files', bold=True)}"
        for file in files[:SHOWN_FILES]:
            yield from _file_lines(file, pen)
        yield f"\n{pen('Reading plan', bold=True)}: {plan_summary(forecast)}"
        yield from (INDENT + pen(path) for path in forecast.plan.paths[:SHOWN_FILES])
        if more := forecast.plan.paths[SHOWN_FILES:]:
            yield f"{INDENT}and {len(more):,} more, which --format json and html list"
        yield f"\n{pen('Files that fixes should touch, by module', bold=True)}"
        for module in forecast.modules[:SHOWN_MODULES]:
            yield f"{module.expected:>8.1f} of {module.files:<6,} {pen(module.path)}"
    yield ""
    yield from (pen(line, dim=True) for line in islice(model_lines(forecast.model), 1))


def _since_lines(since: Since, pen: Pen) -> Iterator[str]:
    if since.riskiest:
        yield "\n" + pen(f"Riskiest of {count(since.changes, 'change')}", bold=True)
    for change in since.riskiest:
        risk = pen(f"{percent(change.risk):>5}", LEVEL_COLOURS[change.level])
        yield f"{risk} {_change(change, pen)}"
        yield from (
            INDENT + line for check in change.checks[:1] for line in check_lines(check, pen)
        )
    if since.tests:
        yield f"\n{pen('Tests to run', bold=True)}"
    yield from (INDENT + pen.sentence(f"{test.path}, which {test.why}") for test in since.tests)


def _file_lines(file: FileForecast, pen: Pen) -> Iterator[str]:
    risk = pen(percent(file.risk), bold=True)
    yield f"{file.rank:>4}. {pen(file.path)}  {risk}  {count(file.lines, 'line')}"
    yield from (INDENT + pen.sentence(reason.text) for reason in file.reasons)


def _story_lines(story: Story, pen: Pen) -> Iterator[str]:
    file = story.file
    title = f"{file.path}:{story.start} in {story.function}" if story.function else file.path
    yield pen(title, bold=True)
    if story.line and not story.function:
        yield f"Line {story.line} is in no function, so this is the whole file's story."
    yield (
        f"The chance that a fix touches this file within a year is {percent(file.risk)}, "
        f"number {file.rank:,} of {story.files:,}."
    )
    yield from (INDENT + pen.sentence(reason.text) for reason in file.reasons)
    subject = story.function or "this file"
    heading = f"Latest fixes to {subject}" if story.fixes else f"No known fix changed {subject}."
    yield "\n" + pen(heading, bold=True)
    for fix in story.fixes:
        yield f"  {_change(fix, pen)}"
        yield from (f"{INDENT}caused by {_change(cause, pen)}" for cause in fix.caused_by)
    if story.companions:
        yield f"\n{pen('Changes along with', bold=True)}"
    for other in story.companions:
        yield pen(f"  {other.path}, in {other.together} of its last {other.changes} changes")
    if story.tests:
        yield f"\n{pen('Tests', bold=True)}"
    yield from (pen.sentence(f"  {test.path}, which {test.why}") for test in story.tests)


def _change(change: CitedChange, pen: Pen) -> str:
    return f"{pen(change.commit[:7], 'yellow')} {day(change.time)} {pen(change.subject)}".rstrip()
