"""Compares our CK metrics with those published in PROMISE, by rank correlation.

python -m benchmarks.ck_metrics DATA REPOSITORIES [--all]
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.promise_sources import load_release, release_sources
from faultcast.mining.support.numbers import Floats
from faultcast.mining.versions.metrics.structure import CK_COLUMNS, measure_version
from faultcast.syntax.languages.java.facts import read_facts

# The last release of the first five projects in the alphabet, fixed before any was measured.
FIVE = [("ant", "1.7"), ("camel", "1.6"), ("ivy", "2.0"), ("jedit", "4.3"), ("log4j", "1.2")]


def correlations(data: Path, repositories: Path, project: str, version: str) -> Floats:
    """[2, CK_COLUMNS]: with our metric, and with the file's size in bytes as the baseline."""
    classes = load_release(data, repositories, project, version)
    # The published metrics saw the compiled product alone: the folders that hold its classes.
    roots = tuple({c.path.removesuffix(f"{c.name.replace('.', '/')}.java") for c in classes})
    sources = release_sources(data, repositories, project, version)
    snapshot = measure_version(
        {path: read_facts(source) for path, source in sources.items() if path.startswith(roots)}
    )
    rows = dict(zip(snapshot.paths, snapshot.values, strict=True))
    ours = np.array([rows[c.path] for c in classes])
    sizes = [len(c.source) for c in classes]
    result = np.zeros((2, len(CK_COLUMNS)))
    for at, name in enumerate(CK_COLUMNS):
        published = [c.metrics[name] for c in classes]
        result[:, at] = [spearmanr(guess, published).statistic for guess in (ours[:, at], sizes)]
    return result


def print_row(title: str, values: Floats) -> None:
    print(f"| {title} |", " | ".join(f"{value:.2f}" for value in values), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the PROMISE tables and source_map.csv")
    parser.add_argument("repositories", type=Path, help="clones named owner+name")
    parser.add_argument("--all", action="store_true", help="every release, not just five")
    options = parser.parse_args()
    releases = FIVE
    if options.all:
        with (options.data / "source_map.csv").open(newline="", encoding="utf-8") as table:
            releases = [(row["project"], row["version"]) for row in csv.DictReader(table)]

    print("| Release |", " | ".join(name.upper() for name in CK_COLUMNS), "|")
    print("| --- " * (len(CK_COLUMNS) + 1) + "|")
    results = []
    for project, version in releases:
        results.append(correlations(options.data, options.repositories, project, version))
        print_row(f"{project} {version}", results[-1][0])
    ours, baseline = np.swapaxes(results, 0, 1)
    print_row("Mean", ours.mean(axis=0))
    print_row("Lowest", ours.min(axis=0))
    print_row("Baseline: file size, mean", baseline.mean(axis=0))


if __name__ == "__main__":
    main()
