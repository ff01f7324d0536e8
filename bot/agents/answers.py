"""Short answers, since all that an agent reads takes up its context."""

from pathlib import PurePosixPath

from faultcast.bot.report.forecast.schema import Forecast, Story
from faultcast.bot.report.forecast.text import story_text
from faultcast.bot.report.forecast.wording import full_name, in_view, risk_of, summary
from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.render.text import render_text
from faultcast.bot.report.render.wording import count, percent
from faultcast.bot.report.schema import Report

_LISTED = 5


def score(report: Report) -> str:
    files = [
        file.model_copy(update={"hotspots": file.hotspots[:1], "reasons": file.reasons[:1]})
        for file in report.files[:_LISTED]
    ]
    unassessed = report.unassessed[:_LISTED]
    short = report.model_copy(update={"files": files, "unassessed": unassessed, "skipped": []})
    totals = {"scored": len(report.files), "unassessed": len(report.unassessed)}
    return render_text(short) + "".join(
        f"Not listed: {count(total - _LISTED, f'more {kind} file')}.\n"
        for kind, total in totals.items()
        if total > _LISTED
    )


def tests(report: Report) -> str:
    if not report.files:
        return "No code that Faultcast reads has changed, so it names no test."
    lines = [visible(f"{test.path}, which {test.why}") for test in report.tests]
    return "\n".join(lines) or "No test is known to cover the changed code."


def story(found: Story) -> str:
    return story_text(found.model_copy(update={"fixes": found.fixes[:_LISTED]}))


def forecast(found: Forecast, folder: str, limit: int) -> str:
    files = [file for file in in_view(found) if PurePosixPath(file.path).is_relative_to(folder)]
    lines = [summary(found)]
    if folder:
        lines.append(f"Of those, {folder} holds {len(files):,}.")
    for file in files[:limit]:
        why = "".join(f": {reason.text}" for reason in file.reasons[:1])
        lines.append(f"{risk_of(file)} {file.path}{why}")
    paths = {file.path for file in files}
    planned = [function for function in found.plan.functions if function.path in paths]
    if planned:
        lines.append("Functions to read first:")
    for function in planned[:limit]:
        place = f"{function.path}:{function.start} {full_name(function)}"
        lines.append(f"{percent(function.risk)} {place}: {function.reasons[0].text}")
    return "\n".join(map(visible, lines))
