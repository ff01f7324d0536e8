"""Judge the stored scores: python -m benchmarks.ada4dp.report WORDS DIR

Writes DIR/results.csv, with a row for each pair, method and seed, and prints Markdown tables.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
from scipy.stats import wilcoxon
from sklearn.metrics import f1_score, matthews_corrcoef, roc_auc_score

from benchmarks.ada4dp.pairs import SUITES, Pair
from benchmarks.ada4dp.releases import read_release
from benchmarks.ada4dp.run import ONLY_FOR, VARIANTS
from benchmarks.ada4dp.thresholds import best_score, flag_top, share_to_flag

Prediction = tuple[str, int, np.ndarray, np.ndarray]  # method, seed, scores, flags
Measures = dict[str, dict[tuple[str, str], list[tuple[float, float, float]]]]  # method, pair, seed
BASELINES = ("all-defective", "larger-half", "forest")


def baselines(words: Path, pair: Pair) -> Iterator[Prediction]:
    source, target = read_release(words, pair.source), read_release(words, pair.target)
    everything = np.ones(len(target.files), bool)
    yield "all-defective", 0, everything, everything
    yield "larger-half", 0, target.sizes, flag_top(target.sizes, 0.5)
    lengths = np.array([len(file.words) for file in target.files])
    yield "wordier-half", 0, lengths, flag_top(lengths, 0.5)
    for seed in range(3):
        forest = BalancedRandomForestClassifier(random_state=seed)
        scores = forest.fit(source.metrics, source.labels).predict_proba(target.metrics)[:, 1]
        yield "forest", seed, scores, scores >= 0.5


def trained(folder: Path, pair: Pair) -> Iterator[Prediction]:
    for variant in VARIANTS:
        for path in sorted(folder.glob(f"{variant}_{pair.source}_*[0-9].npz")):
            seed, stored = int(path.stem.rpartition("_")[2]), np.load(path)
            if pair.target not in stored:
                continue
            validation = stored["validation labels"], stored["validation"]
            share = share_to_flag(pair.kind, *validation)
            scores, alone = stored[pair.target], stored[f"{pair.target} alone"]
            yield variant, seed, scores, flag_top(scores, share)
            if variant == "ada4dp":
                yield "no-target-files", seed, alone, flag_top(alone, share)
                yield "score-threshold", seed, alone, alone >= best_score(*validation)


def measure(words: Path, folder: Path, pairs: list[Pair]) -> Measures:
    measures: Measures = defaultdict(lambda: defaultdict(list))
    with (folder / "results.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["kind", "source", "target", "method", "seed", "f1", "auc", "mcc"])
        for pair in pairs:
            labels = read_release(words, pair.target).labels
            for method, seed, scores, flags in (*trained(folder, pair), *baselines(words, pair)):
                row = (
                    f1_score(labels, flags),
                    roc_auc_score(labels, scores),
                    matthews_corrcoef(labels, flags),
                )
                measures[method][pair.source, pair.target].append(row)
                table.writerow([pair.kind, pair.source, pair.target, method, seed, *row])
    return measures


def print_table(rows: list[list[str]]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(row), "|")
    print()


def summarise(measures: Measures, pairs: list[Pair], judged: str) -> None:
    """Means over seeds, then pairs. A method that lacks a pair is left out."""
    runs = {
        method: each
        for method, by_pair in measures.items()
        if all(each := [by_pair[pair.source, pair.target] for pair in pairs])
    }
    means = {method: np.array([np.mean(r, axis=0) for r in each]) for method, each in runs.items()}
    ours = 100 * means[judged][:, 0]

    def versus(f1: np.ndarray) -> list[str]:
        if np.allclose(ours, f1):
            return ["", ""]
        return [f"{(ours > f1).sum()}/{(ours < f1).sum()}", f"{wilcoxon(ours, f1).pvalue:.3f}"]

    published = {name: np.array([p.published[name] for p in pairs]) for name in pairs[0].published}
    rows = [["Method", "Seeds", "F1", "AUC", "MCC", "Wins/losses", "p", "Published F1"]]
    for method, mean in means.items():
        f1, auc, mcc = mean.mean(axis=0)
        seeds = str(min(map(len, runs[method])))
        quoted = f"{published[method].mean():.1f}" if method in published else ""
        figures = [f"{100 * f1:.1f}", f"{auc:.3f}", f"{mcc:.3f}", *versus(100 * mean[:, 0])]
        rows.append([f"`{method}`", seeds, *figures, quoted])
    for name, f1s in published.items():
        if name == "ada4dp" or name not in VARIANTS:
            rows.append([f"{name}, as published", *[""] * 4, *versus(f1s), f"{f1s.mean():.1f}"])
    print_table(rows)

    rows = [["Source", "Target", "F1", "AUC", "MCC", "Published F1", *BASELINES]]
    for index, pair in enumerate(pairs):
        f1, auc, mcc = means[judged][index]
        figures = [f"{100 * f1:.1f}", f"{auc:.3f}", f"{mcc:.3f}", pair.published.get("ada4dp", "")]
        others = [f"{100 * means[name][index, 0]:.1f}" for name in BASELINES]
        rows.append([pair.source, pair.target, *map(str, figures), *others])
    print_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="the folder that `prepare` wrote")
    parser.add_argument("folder", type=Path, help="the folder that `run` wrote")
    parser.add_argument("--suite", choices=SUITES, default="paper")
    parser.add_argument(
        "--method",
        choices=VARIANTS,
        default="ada4dp",
        help="the one that the rest are held against",
    )
    args = parser.parse_args()
    pairs = [p for p in SUITES[args.suite] if p.kind == ONLY_FOR.get(args.method, p.kind)]
    measures = measure(args.words, args.folder, pairs)
    if not all(measures[args.method][pair.source, pair.target] for pair in pairs):
        parser.error(f"{args.folder} lacks some pairs. Finish benchmarks.ada4dp.run first.")
    for kind in dict.fromkeys(pair.kind for pair in pairs):
        print(f"## {kind.title()}-project pairs\n")
        summarise(measures, [pair for pair in pairs if pair.kind == kind], args.method)


if __name__ == "__main__":
    main()
