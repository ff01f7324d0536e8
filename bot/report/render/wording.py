"""Phrases and choices that every format shares."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from faultcast.bot.report.schema import Check, FileReport, Hotspot, Report

_NUMBERS = {1: "one", 2: "two", 3: "three"}
_COMMON_NAME = re.compile(r"(__init__|index|mod|main|lib|utils?|types)\.\w+")


def percent(share: float) -> str:
    """Never a certain 0% or 100%."""
    if share <= 0.005:
        return "<1%"
    return ">99%" if share >= 0.995 else f"{share:.0%}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def lines(hotspot: Hotspot | Check) -> str:
    if hotspot.start == hotspot.end:
        return f"line {hotspot.start}"
    return f"lines {hotspot.start}-{hotspot.end}"


def finding(file: FileReport) -> str:
    """A file's risk and reasons, for annotations and SARIF."""
    reasons = "".join(f" {reason.text.rstrip('.')}." for reason in file.reasons)
    return f"The chance that this change needs a later fix is {percent(file.risk)}.{reasons}"


def flagged_files(report: Report) -> list[FileReport]:
    """The files worth a reviewer's first look, in inspection order. None when risk is low."""
    if report.level == "low":
        return []
    return [file for file in report.files if file.level != "low" or file.rank == 1]


def headline(report: Report) -> str:
    """Such as "medium risk, two things to check". What was not read is never called low."""
    risk = f"{report.level} risk"
    if any(file.trips_gate for file in report.unassessed):
        risk = f"not fully assessed, {risk} in the rest"
    if not report.checks:
        return risk
    number = len(report.checks)
    return f"{risk}, {_NUMBERS.get(number, number)} thing{'s' * (number > 1)} to check"


def wants_a_test(report: Report) -> bool:
    is_notable = report.level != "low" or bool(report.checks)
    return is_notable and report.usually_tested and not report.tests_changed


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path's module, and its shortest ending that tells it from the others."""
    endings = {}
    for path in paths:
        parts = path.split("/")
        endings[path] = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    uses = Counter(
        (module_of(path), ending) for path, options in endings.items() for ending in options
    )
    names = {}
    for path, options in endings.items():
        module = module_of(path)
        unique = (option for option in options if uses[module, option] == 1)
        ending = next((option for option in unique if not _COMMON_NAME.fullmatch(option)), path)
        if not module:
            names[path] = ending
        else:
            left_out = len(path) - len(module) - len(ending)
            names[path] = f"{module}/…/{ending}" if left_out > 5 else path
    return names


def module_of(path: str) -> str:
    """The folder above `src/`, or else the top folder."""
    module, found, _ = f"/{path}".partition("/src/")
    if found:
        return module[1:]
    return path.partition("/")[0] if "/" in path else ""


def day(timestamp: int) -> str:
    return datetime.fromtimestamp(timestamp, UTC).date().isoformat()
