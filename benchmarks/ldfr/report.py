"""Means and ranks of results.csv, as a table and a plot."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from msgspec import Struct
from scipy.stats import wilcoxon

from benchmarks.ldfr.data import FAMILIES
from benchmarks.ldfr.experiment import Results
from benchmarks.ldfr.measures import Measures
from benchmarks.ldfr.ranks import two_rounds

HEADLINES = {"f2": "F2", "ea_f2": "effort-aware F2"}
BASELINES = ("none", "everything", "forest-base-rate")


class Row(Struct, frozen=True):
    family: str
    method: str
    halvings: int
    by_dataset: dict[str, Measures]  # means over the halvings
    ranks: dict[str, int]  # by measure

    def mean(self, measure: str) -> float:
        return float(np.mean([getattr(means, measure) for means in self.by_dataset.values()]))


def summarise(results: Results) -> list[Row]:
    """One row for each family and method, the best F2 first within a family."""
    rows = []
    for family in FAMILIES:
        runs: dict[str, dict[str, list[Measures]]] = defaultdict(lambda: defaultdict(list))
        for key, measures in results.items():
            if key.family == family:
                runs[key.dataset][key.method].append(measures)
        rows += sorted(_family_rows(family, runs), key=lambda row: -row.mean("f2"))
    return rows


def _family_rows(family: str, runs: dict[str, dict[str, list[Measures]]]) -> list[Row]:
    ranks = {
        measure: two_rounds(
            [
                {method: [getattr(m, measure) for m in found] for method, found in methods.items()}
                for methods in runs.values()
            ]
        )
        for measure in Measures._fields
    }
    rows = []
    for method in ranks["f2"]:
        own = {name: methods[method] for name, methods in runs.items() if method in methods}
        means = {name: Measures(*np.mean(found, axis=0)) for name, found in own.items()}
        own_ranks = {measure: ranks[measure][method] for measure in ranks}
        rows.append(Row(family, method, min(map(len, own.values())), means, own_ranks))
    return rows


def against_ldfr(rows: list[Row], row: Row, measure: str) -> str:
    """The p of a two-sided Wilcoxon test against `ldfr`, paired over the data sets."""
    differences = [
        getattr(row.by_dataset[name], measure) - getattr(means, measure)
        for ldfr in rows
        if (ldfr.family, ldfr.method) == (row.family, "ldfr")
        for name, means in ldfr.by_dataset.items()
        if name in row.by_dataset
    ]
    return f"{wilcoxon(differences).pvalue:.2g}" if np.count_nonzero(differences) > 1 else ""


def write_summary(path: Path, rows: list[Row]) -> None:
    table = [
        {"family": row.family, "method": row.method, "halvings": row.halvings}
        | {measure: f"{row.mean(measure):.3f}" for measure in Measures._fields}
        | {f"{measure}_rank": rank for measure, rank in row.ranks.items()}
        | {f"{measure}_p": against_ldfr(rows, row, measure) for measure in HEADLINES}
        for row in rows
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)


def plot(path: Path, rows: list[Row]) -> None:
    """Each method's mean with its rank beside it, for each family and headline measure."""
    families = list(dict.fromkeys(row.family for row in rows))
    methods = list(dict.fromkeys(row.method for row in rows))
    colours = dict.fromkeys(BASELINES, "black") | {"ldfr": "tab:red", "paper": "tab:orange"}
    figure = Figure((1.5 + 2.4 * len(families), 2 + 0.34 * len(methods)), layout="constrained")
    figure.suptitle("Means, with Scott-Knott ESD ranks (1 is best)")
    grid = figure.subplots(len(HEADLINES), len(families), sharex="row", sharey=True, squeeze=False)
    for panels, (measure, title) in zip(grid, HEADLINES.items(), strict=True):
        for panel, family in zip(panels, families, strict=True):
            for row in (row for row in rows if row.family == family):
                point = row.mean(measure), methods.index(row.method)
                panel.plot(*point, "o", color=colours.get(row.method, "tab:blue"), markersize=5)
                panel.annotate(
                    row.ranks[measure], point, (5, -2.5), textcoords="offset points", size=7
                )
            panel.set_title(f"{family}: {title}", size=10)
            panel.set_yticks(range(len(methods)), methods, size=8)
            panel.set(ylim=(len(methods), -1), xmargin=0.12)
            panel.grid(alpha=0.25)
    figure.savefig(path, dpi=100)
