"""The word lists against a learned classifier and a blend, on sets left out in turn.

    python -m benchmarks.fix_classifier MESSAGES REPOSITORIES

MESSAGES is as for `fix_messages`. REPOSITORIES holds clones named `owner+name`, whose authors
label their commits with conventional types.
"""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.fix_messages import KEYWORDS, precision_recall_f1, read_sets
from benchmarks.markdown import table
from faultcast.mining.fixes.headings import read_heading
from faultcast.mining.fixes.merges import split_message
from faultcast.mining.fixes.messages import FIX_POINTS, read_message
from faultcast.mining.fixes.words import read_words

TYPED = ("vuejs+core", "eslint+eslint", "ReactiveX+rxjs", "hyperium+hyper", "rust-lang+cargo")
TYPE = re.compile(r"(fix|feat|new|refactor|perf)(?:\([^)]*\))?!?: *", re.IGNORECASE)
MIN_SETS = 4  # a word that fewer sets use belongs to a project, or is a name
SET_WEIGHT = 1000  # each set counts as this many rows, however large it is
MAX_POINTS = 10  # further signs say no more
LISTS = "(lists)"


class Row(NamedTuple):
    message: str
    is_fix: bool
    points: int
    words: frozenset[str]  # of the subject; none if a type, a chore or a revert settles it
    has_signs: bool


def read_row(message: str, is_fix: bool) -> Row:
    points, signs = read_message(message)
    is_settled = points < -FIX_POINTS or signs in {("fix:",), ("revert",)}
    sentence = "" if is_settled else read_heading(split_message(message)[0]).sentence
    return Row(message, is_fix, points, frozenset(read_words(sentence)), bool(signs))


Sets = Mapping[str, Sequence[Row]]


def typed_messages(clone: Path) -> list[tuple[str, bool]]:
    """Messages without their type, and whether that was `fix`."""
    log = subprocess.check_output(["git", "-C", clone, "log", "--no-merges", "-z", "--format=%B"])
    types = map(TYPE.match, log.decode(errors="replace").split("\0"))
    return [(it.string[it.end() :], it[1].lower() == "fix") for it in types if it]


def fit_weights(sets: Sets) -> dict[str, float]:
    """Points for each word, beyond those of the lists. Each set has its own intercept."""
    used = Counter(
        word for rows in sets.values() for word in {it for row in rows for it in row.words}
    )
    common = {
        word
        for word, count in used.items()
        if count >= MIN_SETS and re.fullmatch("[a-z_]{2,}", word)
    }
    features, labels, shares = [], [], []
    for name, rows in sets.items():
        for row in rows:
            if row.words:
                # The large value all but frees the intercept from the penalty.
                own = {LISTS: min(row.points, MAX_POINTS), f"({name})": 10}
                features.append(own | dict.fromkeys(row.words & common, 1))
                labels.append(row.is_fix)
                shares.append(SET_WEIGHT / len(rows))
    columns = DictVectorizer()
    model = LogisticRegression(C=0.1, max_iter=2000)
    model.fit(columns.fit_transform(features), labels, shares)
    fitted = dict(zip(columns.feature_names_, model.coef_[0].tolist(), strict=True))
    points = {word: round(4 * fitted[word] / fitted[LISTS]) / 4 for word in sorted(common)}
    return {word: value for word, value in points.items() if abs(value) >= 0.5}


def blend(row: Row, weights: Mapping[str, float]) -> float:
    """The weights tip a doubtful case, by two points at most."""
    learned = 1 + sum(weights.get(word, 0) for word in row.words)
    return row.points + (max(-2, min(learned, 2)) if row.has_signs and row.words else 0)


def learned_alone(sets: Sets, tested: Sequence[Row]) -> list[float]:
    """The log-odds of a classifier that sees the subject's words and no list."""

    def bag(row: Row) -> dict[str, int]:
        return dict.fromkeys(read_words(split_message(row.message)[0]), 1)

    trained = [row for rows in sets.values() for row in rows]
    shares: list[float] = []
    for rows in sets.values():
        counts = Counter(row.is_fix for row in rows)
        shares += [SET_WEIGHT / 2 / counts[row.is_fix] for row in rows]
    columns = DictVectorizer()
    model = LogisticRegression(C=0.3, max_iter=2000)
    model.fit(columns.fit_transform(map(bag, trained)), [row.is_fix for row in trained], shares)
    return list(model.decision_function(columns.transform(map(bag, tested))))


def margins(sets: Sets, name: str) -> dict[str, list[float]]:
    """Each method's scores for the named set, from the others. Zero and more is a fix."""
    rows, others = sets[name], {other: rows for other, rows in sets.items() if other != name}
    weights = fit_weights(others)
    return {
        "Every commit": [0] * len(rows),
        "`fix\\|bug`": [0 if KEYWORDS.search(row.message) else -1 for row in rows],
        "Classifier": learned_alone(others, rows),
        "Word lists (Faultcast)": [row.points - FIX_POINTS for row in rows],
        "Blend": [blend(row, weights) - FIX_POINTS for row in rows],
    }


def report(title: str, sets: Sets, names: Sequence[str]) -> str:
    results: dict[str, list[tuple[float, ...]]] = {}
    for name in names:
        truth = [row.is_fix for row in sets[name]]
        for method, scores in margins(sets, name).items():
            found = precision_recall_f1([score >= 0 for score in scores], truth)
            results.setdefault(method, []).append((*found, roc_auc_score(truth, scores)))
    rows = [
        [method, *(f1 for _, _, f1, _ in own), *map(fmean, zip(*own, strict=True))]
        for method, own in results.items()
    ]
    return table(title, ["F1", *names, "Mean precision", "Recall", "F1", "AUC"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path)
    parser.add_argument("repositories", type=Path)
    arguments = parser.parse_args()
    labelled = read_sets(arguments.messages)
    typed = {name: typed_messages(arguments.repositories / name) for name in TYPED}
    sets = {
        name: [read_row(message, is_fix) for message, is_fix in rows]
        for name, rows in (labelled | typed).items()
    }
    print(report("Labelled by people", sets, list(labelled)))
    print(report("Typed by their authors", sets, TYPED))


if __name__ == "__main__":
    main()
