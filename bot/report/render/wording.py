"""Phrases and choices that every format shares."""

from collections import Counter

from faultcast.bot.report.schema import FileReport, Hotspot, Report


def percent(share: float) -> str:
    """Never a certain 0% or 100%."""
    if share <= 0.005:
        return "<1%"
    return ">99%" if share >= 0.995 else f"{share:.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def lines(hotspot: Hotspot) -> str:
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


def unscored_languages(report: Report) -> str:
    """Such as "2 Kotlin files and 1 Scala file", or nothing."""
    languages = Counter(file.language for file in report.skipped if file.language)
    return " and ".join(count(files, f"{name} file") for name, files in languages.most_common())
