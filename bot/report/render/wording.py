"""Phrases and choices that every format shares."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from faultcast.bot.report.render.folding import FoldedChecks
from faultcast.bot.report.schema import Check, FileReport, Hotspot, Place, Report, Trial

_NUMBERS = {1: "one", 2: "two", 3: "three"}
_WHY_NOT_TESTED = {
    "tests-fail": "the tests fail before anything is undone",
    "no-tests-ran": "the command ran no tests",
    "cannot-alter": "this edit cannot be undone alone",
    "does-not-build": "the rest of the change does not build or load without this edit",
    "file-not-used": "the tests were not shown to use this file",
    "unclear-failure": "the command failed, but perhaps not in a test",
    "flaky": "the tests both pass and fail on the same code",
    "timed-out": "the tests did not end without this edit",
    "budget-spent": "the time ran out",
}
_HOW_ALTERED = {
    "disabled": "with it disabled",
    "together": "when it is undone with the edits around it",
}
_COMMON_NAME = re.compile(r"(__init__|index|mod|main|lib|utils?|types)\.\w+")


def percent(share: float) -> str:
    """A whole percentage. It is never 0% or 100%, because an estimate is never certain."""
    if share <= 0.005:
        return "<1%"
    return ">99%" if share >= 0.995 else f"{share:.0%}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def lines(place: Hotspot | Check | Place) -> str:
    if place.start == place.end:
        return f"line {place.start}"
    return f"lines {place.start}-{place.end}"


def finding(file: FileReport) -> str:
    """A file's risk and reasons, for annotations and SARIF."""
    reasons = "".join(f" {reason.text.rstrip('.')}." for reason in file.reasons)
    return f"The chance that this change needs a later fix is {percent(file.risk)}.{reasons}"


def flagged_files(report: Report) -> list[FileReport]:
    """The files worth a reviewer's first look, in inspection order. None when risk is low."""
    if report.level == "low":
        return []
    harmless = {edit.path for edit in report.quiet} - {check.path for check in report.all_checks}
    files = [file for file in report.files if file.path not in harmless] or report.files
    return [file for file in files if file.level != "low" or file is files[0]]


def headline(report: Report, checks: FoldedChecks) -> str:
    """Such as "medium risk, two things to check, 4 more folded"."""
    parts = [_verdict(report, checks)]
    if shown := len(checks.shown):
        parts.append(f"{_NUMBERS.get(shown, shown)} thing{'s' * (shown > 1)} to check")
        if checks.folded:
            parts.append(f"{len(checks.folded):,} more folded")
    elif checks.folded:
        parts.append(f"{count(len(checks.folded), 'edit')} folded below")
    if new_files := sum(file.is_new for file in report.files):
        parts.append(count(new_files, "new file"))
    for label, group in (("ticked", checks.ticked), ("muted", checks.muted)):
        if group:
            parts.append(f"{len(group):,} {label}")
    heading = ", ".join(parts)
    if report.verification and (checks.open or checks.ticked):
        return f"{heading} ({report.verification.tried or 'none'} tried against the tests)"
    return heading


def _verdict(report: Report, checks: FoldedChecks) -> str:
    """The level alone would mislead if code was not read, or if other code is left behind."""
    risk = f"{report.level} risk"
    if any(file.trips_gate for file in report.unassessed):
        risk = f"not fully assessed, {risk} in the rest"
    if any(check.elsewhere for check in [*checks.open, *checks.ticked]):
        left_behind = "code may no longer fit together"
        return left_behind if risk == "low risk" else f"{risk}, {left_behind}"
    return risk


def tested(check: Check) -> str:
    """What the tests say about the edit, or why they do not. It claims only what was run."""
    trial = check.trial or Trial()
    is_disabled = trial.alteration == "disabled"
    if check.tested == "unnoticed" and trial.reach == "never-taken":
        return f"No {'related ' if trial.tests == 'named' else ''}test takes this branch."
    if check.tested == "noticed" and trial.alteration == "together":
        return "A test fails when it is undone with the edits around it."
    if check.tested == "unnoticed":
        tests = "The related tests" if trial.tests == "named" else "The tests"
        return f"{tests} pass {_HOW_ALTERED.get(trial.alteration or '', 'either way')}."
    if check.tested == "noticed":
        return f"A test fails {'with it disabled' if is_disabled else 'without this edit'}."
    if check.tested == "not-run":
        return "No test runs these lines."
    return f"No answer from the tests: {_WHY_NOT_TESTED[trial.unknown]}." if trial.unknown else ""


def missing_test(check: Check) -> str:
    """For an edit that the tests run but do not notice. A skipped test may still check it."""
    is_run = check.tested == "unnoticed" and check.trial and check.trial.reach == "run"
    advice = "They do run this code, but none that ran here checks the difference, if there is one."
    return advice if is_run else ""


def check_text(check: Check) -> str:
    """The check's sentences and the tests' answer, for formats with no markup."""
    return f"{check.text} {tested(check)} {missing_test(check)}".rstrip()


def folded_summary(checks: FoldedChecks) -> str:
    """Such as "4 more edits may change behaviour, and tests notice all of them"."""
    edits = count(len(checks.folded), "more edit" if checks.shown else "edit")
    noticed = noticed_share(checks.folded)
    return f"{edits} may change behaviour" + (f", and tests notice {noticed}" if noticed else "")


def noticed_share(checks: list[Check]) -> str:
    """Such as "all of them", or nothing if no test is known to notice any of the edits."""
    noticed = sum(check.tested == "noticed" for check in checks)
    if noticed and noticed == len(checks):
        return "it" if noticed == 1 else "all of them"
    return f"{noticed:,} of them" if noticed else ""


def tally(labels: Iterable[str]) -> str:
    """Such as "logging (3), renamed (1)", the most frequent first."""
    return ", ".join(f"{label} ({number:,})" for label, number in Counter(labels).most_common())


def set_aside(report: Report, checks: FoldedChecks) -> list[str]:
    """Sentences that count the muted checks and the edits that were judged harmless."""
    sentences = []
    if checks.muted:
        sentences.append(f"Muted by the settings: {tally(check.kind for check in checks.muted)}.")
    if report.quiet:
        sentences.append(f"Judged harmless: {tally(edit.reason for edit in report.quiet)}.")
    return sentences


def places_elsewhere(check: Check) -> tuple[dict[str, Place], list[Place]]:
    """The places that the check's text names, by the quotation that names each, and the rest."""
    named: dict[str, Place] = {}
    for quotation in re.findall("`([^`]+)`", check.text):
        for place in check.elsewhere:
            if f"/{place.path}".endswith(f"/{quotation}"):
                named.setdefault(quotation, place)
    named_paths = {place.path for place in named.values()}
    return named, [place for place in check.elsewhere if place.path not in named_paths]


def wants_a_test(report: Report) -> bool:
    is_notable = (report.level != "low" or bool(report.checks)) and not report.verification
    return is_notable and report.usually_tested and not report.tests_changed


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """For each path, its module and the shortest ending that no other path there shares."""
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
