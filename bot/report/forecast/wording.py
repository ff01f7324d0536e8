"""Phrases and choices that every format of the forecast shares."""

import re

from faultcast.bot.report.forecast.schema import FileForecast, Forecast, Since
from faultcast.bot.report.render.wording import count, percent

SHOWN_FILES = 10
SHOWN_MODULES = 8


def in_view(forecast: Forecast) -> list[FileForecast]:
    """With `since`, only the files that changed."""
    return [file for file in forecast.files if file.changed is not False]


def start_of(since: Since) -> str:
    """A name such as a tag's as it was given, and anything else as a short id."""
    is_name = re.fullmatch(r"(?![0-9a-f]{7,}$)[\w./+-]+", since.name)
    return since.name if is_name else since.commit[:7]


def summary(forecast: Forecast) -> str:
    files = in_view(forecast)
    which = f"at `{forecast.at[:7]}`"
    if forecast.since:
        which = f"changed since `{start_of(forecast.since)}`"
    if not files:
        return f"No production file has {which}."
    if len(files) == 1:
        chance = percent(files[0].risk)
        return f"The chance that a fix touches the one file {which} within a year is {chance}."
    expected = sum(file.risk for file in files)
    number = f"about {expected:,.0f}" if expected >= 1 else "fewer than one"
    return f"Of {len(files):,} files {which}, fixes should touch {number} within a year."


def plan_summary(forecast: Forecast) -> str:
    plan = forecast.plan
    lines, fixed = (
        "all" if len(plan.paths) == len(in_view(forecast)) else percent(share)
        for share in (plan.line_share, plan.defect_share)
    )
    return (
        f"{count(len(plan.paths), 'file')}, with {lines} of the lines, should cover {fixed} "
        "of the files that will need a fix."
    )
