"""Backtests side by side. Every mean counts each repository once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from benchmarks.markdown import table
from faultcast.bot.report.backtest.wording import MEASURES, METHODS, value, with_interval
from faultcast.models.backtest.evaluation import Evaluation
from faultcast.models.backtest.summary import BacktestSummary

Summaries = Mapping[str, BacktestSummary]
Gains = Mapping[str, Sequence[float]]  # of LDFR's vote and Ada4DP's, by repository


def tables(summaries: Summaries, gains: Gains) -> Iterator[str]:
    ours = [summary.results for summary in summaries.values() if summary.results]
    plain = [summary.plain_results for summary in summaries.values() if summary.plain_results]
    for labels, results in (("Faultcast's labels", ours), ("plain labels", plain)):
        rows = (
            [name, *(_mean(results, method, measure) for measure in MEASURES)]
            for method, name in METHODS.items()
        )
        yield table(f"Means of {len(results)}, on {labels}", ["Method", *MEASURES.values()], rows)
    yield _repositories(summaries)
    yield _training(summaries, gains)


def _mean(results: Iterable[Evaluation], method: str, measure: str) -> float:
    found = [estimate.value for each in results if (estimate := each.methods[method][measure])]
    return fmean(found or [float("nan")])


def _repositories(summaries: Summaries) -> str:
    header = ["Repository", "Defective rows", "AUC", "Lead over lines added", "On plain labels"]
    rows = (
        [
            name,
            f"{ours.defective_rows:,} of {ours.rows:,}",
            value(ours.methods["faultcast"]["auc"]),
            with_interval(ours.gain["auc"], "+"),
            with_interval(summary.plain_results and summary.plain_results.gain["auc"], "+"),
        ]
        for name, summary in summaries.items()
        if (ours := summary.results)
    )
    return table("Each repository, with 95% intervals", header, rows)


def _training(summaries: Summaries, gains: Gains) -> str:
    header = ["Repository", "LDFR", "Ada4DP", "Ranker kept", "Its gain", "The forecast's gain"]
    rows = (
        [
            name,
            *(f"{gain:+.3f}" for gain in gains[name]),
            summary.ranker,
            with_interval(ours.training_gain, "+"),
            with_interval(summary.forecast and summary.forecast.training_gain, "+"),
        ]
        for name, summary in summaries.items()
        if (ours := summary.results)
    )
    return table("What training adds, in AUC", header, rows)
