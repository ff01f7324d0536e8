"""Phrases and choices that every format of the forecast shares."""

import re

from faultcast.bot.report.forecast.schema import (
    FileForecast,
    Forecast,
    PastCheck,
    PlannedFunction,
    Since,
)
from faultcast.bot.report.render.wording import count, percent
from faultcast.mining.history.szz import Known

SHOWN_FILES = 10
SHOWN_MODULES = 8
NOT_MINED = (
    "This long history is not mined yet. Run `faultcast forecast` once, and stories will also give "
    "the file's risk and the cause of each fix."
)
CAUSES = {
    Known.REVERT: "reverts",
    Known.NAMED: "its author names as the cause",
    Known.LIKELY: "probably caused by",
    Known.GUESS: "perhaps caused by",
}
_NEAR_CERTAIN = 0.9  # from this chance on, only the number of fixes tells files apart


def in_view(forecast: Forecast) -> list[FileForecast]:
    """The files that a forecast is about: all, or with `since` those that changed."""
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
    return (
        f"{count(len(plan.functions), 'function')}, with {percent(plan.line_share)} of the lines, "
        f"should include {percent(plan.defect_share)} of the functions that will need a fix."
    )


def fixes_to_expect(file: FileForecast) -> int:
    """The number of fixes to show beside a nearly certain risk, and 0 for any other file."""
    return round(file.expected_fixes or 0) if file.risk >= _NEAR_CERTAIN else 0


def risk_of(file: FileForecast) -> str:
    """Such as "40%", or "97% (about 6 fixes)"."""
    fixes = fixes_to_expect(file)
    return percent(file.risk) + (f" (about {count(fixes, 'fix', 'fixes')})" if fixes else "")


def full_name(function: PlannedFunction) -> str:
    return f"{function.owner}.{function.function}" if function.owner else function.function


def place_of(check: PastCheck, commit: str, path: str | None = None) -> str:
    """Today's line, or else the line in the check's own commit. `path` may be a shorter name."""
    if check.line_now:
        return f"{path or check.path}:{check.line_now}"
    return f"{path or check.path}:{check.start} as of {commit[:7]}"


def release_paths(forecast: Forecast) -> list[str]:
    """The files that the view before a release names: those of its checks, and its tests."""
    if not forecast.since:
        return []
    checks = [check for change in forecast.since.riskiest for check in change.checks[:1]]
    return [*(check.path for check in checks), *(test.path for test in forecast.since.tests)]
