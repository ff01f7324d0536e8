"""The report for a terminal."""

from collections.abc import Iterator

from faultcast.bot.report.render.escape import log_line
from faultcast.bot.report.render.wording import count, lines, percent
from faultcast.bot.report.schema import FileReport, ModelInfo, Report

INDENT = " " * 6


def render_text(report: Report) -> str:
    return "".join(f"{log_line(line)}\n" for line in _report_lines(report))


def _report_lines(report: Report) -> Iterator[str]:
    span = f"{report.base[:7]}..{report.head[:7]}"
    if report.files:
        yield (
            f"{report.level.capitalize()} risk: {percent(report.risk)} for {span} "
            f"(recent changes average {percent(report.usual_risk)})"
        )
    else:
        yield f"No Java code to score in {span}"
    for file in report.files:
        yield ""
        yield from _file_lines(file)
    yield ""
    if report.level != "low" and not report.tests_changed:
        yield "No test changed."
    for missing in report.missing_companions:
        yield (
            f"Not changed: {missing.companion}, which changed with {missing.path} "
            f"in {missing.together} of its last {missing.changes} changes."
        )
    for skipped in report.skipped:
        yield f"Skipped ({skipped.why}): {skipped.path}"
    yield from _model_lines(report.model)


def _file_lines(file: FileReport) -> Iterator[str]:
    yield (
        f"{file.rank:>4}. {file.path}  {percent(file.risk)} {file.level}  "
        f"+{file.lines_added} -{file.lines_deleted}"
    )
    if file.hotspots:
        places = (
            lines(spot) + (f" in {spot.method}" if spot.method else "") for spot in file.hotspots
        )
        yield f"{INDENT}Look at {', '.join(places)}"
    for reason in file.reasons:
        commits = ", ".join(commit[:7] for commit in reason.commits)
        yield f"{INDENT}{reason.text}" + (f" ({commits})" if commits else "")


def _model_lines(model: ModelInfo) -> Iterator[str]:
    if model.kind == "builtin":
        yield "Model: built-in. `faultcast train` fits one to this repository."
    elif model.trained_until is None:
        yield f"Model: {model.kind}."
    else:
        age = f", {count(model.changes_since, 'change')} ago" if model.changes_since else ""
        yield f"Model: {model.kind} up to {model.trained_until[:7]}{age}."
    if model.validation:
        yield (
            f"AUC on later changes: {model.validation.auc:.2f}; "
            f"counting added lines gets {model.validation.lines_added_auc:.2f}."
        )
