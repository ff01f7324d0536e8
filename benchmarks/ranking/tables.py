"""Backtests side by side. Every mean counts each repository once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from benchmarks.builtin.samples import HELD_OUT, NINE
from benchmarks.markdown import table
from faultcast.bot.report.backtest.wording import MEASURES, METHODS, ORDERS, value, with_interval
from faultcast.bot.report.render.wording import day
from faultcast.models.backtest.evaluation import Calibration, Evaluation
from faultcast.models.backtest.summary import BacktestSummary

_GROUPS = {"The nine": NINE, "Held-out three": [name for name in NINE if name in HELD_OUT]}
_RANKING = [measure for measure in MEASURES if measure != "calibration_error"]
_AS_RATIO = ("average_precision", "recall_at_20")

Results = Mapping[str, Evaluation]


def tables(summaries: Mapping[str, BacktestSummary]) -> Iterator[str]:
    ours = {name: it.results for name, it in summaries.items() if it.results}
    plain = {name: it.plain_results for name, it in summaries.items() if it.plain_results}
    code = {name: it.new_code_results for name, it in summaries.items() if it.new_code_results}
    yield _gains({"Faultcast's": ours, "Plain": plain, "Faultcast's, new code only": code})
    for labels, results in (("Faultcast's labels", ours), ("plain labels", plain)):
        for group, members in _groups(results):
            rows = (
                [name, *(_mean(members, method, measure) for measure in MEASURES)]
                for method, name in METHODS.items()
            )
            yield table(f"{group}, on {labels}", ["Method", *MEASURES.values()], rows)
        yield _repositories(labels, results)
        yield _calibration(labels, results)
        yield _orders(labels, results)
    yield _training(summaries)


def calibration_cells(found: Calibration) -> list[str]:
    return [with_interval(found.error), f"{found.predicted:.3f} / {found.observed:.3f}"]


def _groups(results: Results) -> Iterator[tuple[str, list[Evaluation]]]:
    for group, names in _GROUPS.items():
        if members := [results[name] for name in names if name in results]:
            yield group + ("" if len(members) == len(names) else f" (only {len(members)})"), members


def _mean(members: Iterable[Evaluation], method: str, measure: str) -> float:
    found = [estimate.value for it in members if (estimate := it.methods[method][measure])]
    return fmean(found or [float("nan")])


def _gains(by_labels: Mapping[str, Results]) -> str:
    def gain(members: Sequence[Evaluation], measure: str) -> str:
        ours, theirs = (_mean(members, method, measure) for method in ("faultcast", "lines_added"))
        return f"{ours / theirs:.2f} times" if measure in _AS_RATIO else f"{ours - theirs:+.3f}"

    def auc_gain(members: Sequence[Evaluation], method: str, rival: str) -> str:
        return f"{_mean(members, method, 'auc') - _mean(members, rival, 'auc'):+.3f}"

    rivals = {"builtin": "lines_added", "ldfr": "hotspot", "ada4dp": "hotspot"}
    header = ["Labels", "Repositories", *(MEASURES[measure] for measure in _RANKING)]
    header += ["Built-in AUC", "LDFR AUC over hotspot", "Ada4DP AUC over hotspot"]
    rows = (
        [labels, group, *(gain(members, measure) for measure in _RANKING)]
        + [auc_gain(members, method, rival) for method, rival in rivals.items()]
        for labels, results in by_labels.items()
        for group, members in _groups(results)
    )
    return table("Gain over lines added", header, rows)


def _repositories(labels: str, results: Results) -> str:
    header = ["Repository", "Defective rows", "AUC", "Lines added"]
    header += [*(f"Gain: {MEASURES[measure]}" for measure in _RANKING), "Clearly worse on"]
    rows = []
    for name, it in results.items():
        worse = [MEASURES[m] for m in _RANKING if (gain := it.gain[m]) and gain.high < 0]
        rows.append(
            [name, f"{it.defective_rows:,} of {it.rows:,}"]
            + [value(it.methods[method]["auc"]) for method in ("faultcast", "lines_added")]
            + [with_interval(it.gain[measure], "+") for measure in _RANKING]
            + [", ".join(worse) or "none"]
        )
    return table(f"Each repository, on {labels}, with 95% intervals", header, rows)


def _calibration(labels: str, results: Results) -> str:
    header = ["Repository", "File ECE", "Given / seen", "Change ECE", "Given / seen"]
    header += [f"{level} (needed a fix)" for level in ("High", "Medium", "Low")]
    rows = (
        [name, *calibration_cells(it.file_calibration), *calibration_cells(it.change_calibration)]
        + [
            f"{level.changes / it.changes:.0%} ({level.defective / max(1, level.changes):.0%})"
            for level in it.levels.values()
        ]
        for name, it in results.items()
    )
    return table(f"Calibration and the share of changes at each level, on {labels}", header, rows)


def _orders(labels: str, results: Results) -> str:
    header = ["Repositories", "Order", "First file right", "Files read", "Share of effort read"]
    rows = []
    for group, members in _groups(results):
        for order, name in ORDERS.items():
            found = [it.orders[order].model_dump().values() for it in members if it.orders]
            rows.append([group, name, *map(fmean, zip(*found, strict=True))])
    return table(f"Reading until the first defective file, on {labels}", header, rows)


def _training(summaries: Mapping[str, BacktestSummary]) -> str:
    header = ["Repository", "Cut", "Tip", "Least age judged, days", "Kept", "AUC on validation"]
    rows = (
        [
            name,
            *(f"{end.id[:10]} ({day(end.time)})" for end in (it.cut, it.tip)),
            f"{it.labels.min_age_days:.0f}",
            it.ranker,
            "; ".join(f"{candidate} {auc:.3f}" for candidate, auc in it.candidates.items()),
        ]
        for name, it in summaries.items()
    )
    return table("What training kept", header, rows)
