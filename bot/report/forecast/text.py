"""A forecast or a story, for a terminal."""

from collections.abc import Iterator
from itertools import islice

from faultcast.bot.report.forecast.schema import (
    CitedChange,
    FileForecast,
    Forecast,
    PastCheck,
    Since,
    Story,
)
from faultcast.bot.report.forecast.wording import (
    CAUSES,
    NOT_MINED,
    SHOWN_FILES,
    SHOWN_MODULES,
    full_name,
    in_view,
    place_of,
    plan_summary,
    risk_of,
    summary,
)
from faultcast.bot.report.render.text import INDENT, LEVEL_COLOURS, Pen, model_lines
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
        yield from _plan_lines(forecast, pen)
        yield f"\n{pen('Files that fixes should touch, by module', bold=True)}"
        for module in forecast.modules[:SHOWN_MODULES]:
            yield f"{module.expected:>8.1f} of {module.files:<6,} {pen(module.path)}"
    yield ""
    yield from (pen(line, dim=True) for line in islice(model_lines(forecast.model), 1))


def _plan_lines(forecast: Forecast, pen: Pen) -> Iterator[str]:
    if functions := forecast.plan.functions:
        yield f"\n{pen('Reading plan', bold=True)}: {plan_summary(forecast)}"
    for step, function in enumerate(functions[:SHOWN_FILES], 1):
        name, risk = pen(full_name(function)), pen(percent(function.risk), bold=True)
        yield f"{step:>4}. {name}  {risk}  {pen(f'{function.path}:{function.start}')}"
        yield INDENT + " ".join(f"{pen.sentence(reason.text)}." for reason in function.reasons)
    if more := functions[SHOWN_FILES:]:
        yield f"{INDENT}and {len(more):,} more, which --format json and html list"


def _since_lines(since: Since, pen: Pen) -> Iterator[str]:
    if since.riskiest:
        yield "\n" + pen(f"Riskiest of {count(since.changes, 'change')}", bold=True)
    for change in since.riskiest:
        risk = pen(f"{percent(change.risk):>5}", LEVEL_COLOURS[change.level])
        yield f"{risk} {change_line(change, pen)}"
        for check in change.checks[:1]:
            yield from past_check_lines(check, change.commit, pen)
    if since.tests:
        yield f"\n{pen('Tests to run', bold=True)}"
    yield from (INDENT + pen.sentence(f"{test.path}, which {test.why}") for test in since.tests)


def _file_lines(file: FileForecast, pen: Pen) -> Iterator[str]:
    risk = pen(risk_of(file), bold=True)
    yield f"{file.rank:>4}. {pen(file.path)}  {risk}  {count(file.lines, 'line')}"
    yield from (INDENT + pen.sentence(reason.text) for reason in file.reasons)


def _story_lines(story: Story, pen: Pen) -> Iterator[str]:
    title = f"{story.path}:{story.start} in {story.function}" if story.function else story.path
    yield pen(title, bold=True)
    if story.line and not story.function:
        yield f"Line {story.line} is in no function, so this is the whole file's story."
    if file := story.file:
        yield (
            f"The chance that a fix touches this file within a year is {risk_of(file)}. "
            f"It is number {file.rank:,} of {story.files:,}."
        )
        yield from (INDENT + pen.sentence(reason.text) for reason in file.reasons)
    else:
        yield pen.sentence(NOT_MINED)
    subject = story.function or "this file"
    heading = f"Latest fixes to {subject}" if story.fixes else f"No known fix changed {subject}."
    yield "\n" + pen(heading, bold=True)
    for fix in story.fixes:
        yield f"  {change_line(fix, pen)}"
        yield from (
            f"{INDENT}{CAUSES[cause.known]} {change_line(cause, pen)}" for cause in fix.caused_by
        )
    if story.since:
        changes = count(len(story.changes), "change") if story.changes else "No change"
        yield "\n" + pen(f"{changes} to {subject} since {story.since[:7]}", bold=True)
    for change in story.changes:
        remarks = " (a fix)" * change.is_fix + " (added it)" * change.created
        yield f"  {change_line(change, pen)}{remarks}"
        for check in change.checks:
            yield from past_check_lines(check, change.commit, pen)
    if story.companions:
        yield f"\n{pen('Changes along with', bold=True)}"
    for other in story.companions:
        yield pen(f"  {other.path}, in {other.together} of its last {other.changes} changes")
    if story.tests:
        yield f"\n{pen('Tests', bold=True)}"
    yield from (pen.sentence(f"  {test.path}, which {test.why}") for test in story.tests)


def change_line(change: CitedChange, pen: Pen) -> str:
    return f"{pen(change.commit[:7], 'yellow')} {day(change.time)} {pen(change.subject)}".rstrip()


def past_check_lines(check: PastCheck, commit: str, pen: Pen) -> Iterator[str]:
    within = pen(f" in {check.function}") if check.function else ""
    yield INDENT + pen(place_of(check, commit), bold=True) + within
    yield f"{INDENT}  {pen.sentence(check.text)}"
