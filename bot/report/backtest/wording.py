"""Names and sentences that the page and the Markdown share."""

from faultcast.bot.report.render.wording import count, day
from faultcast.models.backtest.checks import SMALL_CHANGE
from faultcast.models.backtest.evaluation import Estimate, Evaluation
from faultcast.models.backtest.forecast import ForecastRecord
from faultcast.models.backtest.labels import MIN_DEFECTIVE_CHANGES
from faultcast.models.backtest.summary import BacktestSummary

METHODS = {
    "faultcast": "Faultcast",
    "lines_added": "Lines added",
    "alphabetical": "Alphabetical",
    "hotspot": "Hotspot: recent fixes",
    "kamei": "Kamei's features",
    "builtin": "Built-in model",
    "ldfr": "LDFR alone",
    "ada4dp": "Ada4DP alone",
    "ldfr_file": "LDFR, whole file only",
    "ada4dp_file": "Ada4DP, whole file only",
}
MEASURES = {
    "auc": "AUC",
    "average_precision": "Average precision",
    "recall_at_20": "Recall at 20% effort",
    "first_file_right": "First file right",
    "change_auc": "Change AUC",
    "calibration_error": "Calibration error",
}
ORDERS = {
    "risk": "Highest risk first",
    "risk_per_effort": "Highest risk per effort first",
    "flagged_then_shortest": "Flagged first, shortest first",
    "alphabetical": "Alphabetical",
}
LISTS = {
    "faultcast": "Faultcast",
    "builtin": "Built-in model",
    "ldfr": "LDFR alone",
    "ada4dp": "Ada4DP alone",
    "size": "Size",
    "recent_changes": "Changes in the last year",
    "size_times_changes": "Size times changes",
    "recent_fixes": "Fixes in the last year",
}
_PLAIN_LISTS = ("size", "recent_changes", "size_times_changes", "recent_fixes")
_FORECAST_MEASURES = {
    "auc": "AUC",
    "average_precision": "average precision",
    "found_in_plan": "the share found in a fifth of the lines",
}
SOURCES = {"tracker": "the tracker", "message": "their message", "listed": "your list"}
FINDINGS = {
    "better": "Faultcast ranks files better than diff size here",
    "unclear": "Faultcast is not clearly better or worse than diff size here",
    "worse": "Faultcast ranks files worse than diff size here",
    "too few defects": "There are too few known defects for a verdict",
}


def headline(summary: BacktestSummary) -> str:
    return FINDINGS[summary.results.finding if summary.results else "too few defects"]


def setting(summary: BacktestSummary) -> list[str]:
    """What was tested, and what limits the result."""
    results, labels = summary.results, summary.labels
    age = count(round(labels.min_age_days), "day") if labels.is_young else "two years"
    sentences = [
        f"A model was trained on the history up to {day(summary.cut.time)}, and then scored each "
        "later change as if it were a pull request."
    ]
    if results:
        sentences.append(
            f"Judged: {count(results.changes, 'change')} at least {age} old, with "
            f"{count(results.rows, 'changed file')}. Of those, "
            f"{count(results.defective_rows, 'file')} in "
            f"{count(results.defective_changes, 'change')} later needed a fix."
        )
    else:
        sentences.append(f"Changes at least {age} old do not hold both clean and defective files.")
    if labels.is_young:
        sentences.append(
            "Too few defects are two years old, so that age is this repository's median wait for "
            "a fix. Many defects are still unfound, which makes the risks look too high."
        )
    if not results or results.finding == "too few defects":
        sentences.append(
            f"A verdict needs {MIN_DEFECTIVE_CHANGES} defective changes. Name more fixes with "
            "--issues or --fixes, or choose an earlier --cut."
        )
    if summary.settings_changed:
        sentences.append(
            "The settings have changed since the cut. The model used those of the cut, and the "
            "labels use today's."
        )
    return sentences


def findings(summary: BacktestSummary) -> list[str]:
    """Where Faultcast lost, and what the levels, the checks and the training were worth."""
    results, checks, forecast = summary.results, summary.checks, summary.forecast
    if not results or results.finding == "too few defects":
        return _forecast(forecast)
    sentences = _losses(results)
    high, medium = results.levels["high"], results.levels["medium"]
    if high.changes and medium.changes and high.rate <= medium.rate:
        sentences.append(
            f"High changes fared no worse than medium ones here: {high.rate:.0%} needed a fix, "
            f"against {medium.rate:.0%}. Treat the two levels alike."
        )
    if checks and checks.with_check.changes and checks.without.changes:
        sentences.append(
            f"Among changes of at most {SMALL_CHANGE} lines of code, {checks.with_check.rate:.0%} "
            f"of the {checks.with_check.changes:,} with a check needed a fix, and "
            f"{checks.without.rate:.0%} of the {checks.without.changes:,} without."
        )
    sentences += _training("ranking changed files", results.training_gain)
    sentences += _forecast(forecast)
    if forecast:
        sentences += _training("the forecast", forecast.training_gain)
    return sentences


def _losses(results: Evaluation) -> list[str]:
    """Each measure on which counting added lines clearly wins."""
    lost = [
        f"“{MEASURES[measure]}”"
        for measure, gain in results.gain.items()
        if gain and measure != "calibration_error" and gain.high < 0
    ]
    return [f"Counting added lines clearly beats Faultcast on {', '.join(lost)}."] if lost else []


def _forecast(forecast: ForecastRecord | None) -> list[str]:
    """Each measure on which the best plain list beats the forecast."""
    if forecast is None:
        return []
    losses = []
    for measure, name in _FORECAST_MEASURES.items():
        found = {method: getattr(result, measure) for method, result in forecast.methods.items()}
        best = max(_PLAIN_LISTS, key=found.__getitem__)
        ours, theirs = (f"{found[method]:.3f}" for method in ("faultcast", best))
        if ours < theirs:
            losses.append(f"{LISTS[best].lower()} on {name} ({ours} against {theirs})")
    if losses:
        return [f"The forecast trails a plain list here: {'; '.join(losses)}."]
    return ["No plain list beats the forecast here, on any of its three measures."]


def _training(job: str, gain: Estimate | None) -> list[str]:
    if gain is None:
        return []
    if gain.low > 0:
        verdict = "did better than"
    elif gain.high < 0:
        verdict = "did worse than"
    else:
        verdict = "was no clear gain on"
    return [
        f"For {job}, the trained model {verdict} the built-in one: AUC {with_interval(gain, '+')}."
    ]


def value(estimate: Estimate | None, sign: str = "") -> str:
    return f"{estimate.value:{sign}.3f}" if estimate else "n/a"


def interval(estimate: Estimate | None, sign: str = "") -> str:
    return f"{estimate.low:{sign}.2f} to {estimate.high:{sign}.2f}" if estimate else ""


def with_interval(estimate: Estimate | None, sign: str = "") -> str:
    return f"{value(estimate, sign)} ({interval(estimate, sign)})" if estimate else "n/a"
