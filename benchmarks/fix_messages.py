"""Fix detection from messages alone, beside the pattern `fix|bug`.

    python -m benchmarks.fix_messages FOLDER

FOLDER holds CSV files with the columns `message` and `is_fix`.
"""

import argparse
import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from faultcast.mining.fixes.messages import FIX_POINTS, read_message

KEYWORDS = re.compile("fix|bug", re.IGNORECASE)
METHODS: dict[str, Callable[[str], bool]] = {
    "Every commit": lambda message: True,
    "`fix\\|bug`": lambda message: bool(KEYWORDS.search(message)),
    "Faultcast": lambda message: read_message(message).points >= FIX_POINTS,
}


def precision_recall_f1(found: Sequence[bool], truth: Sequence[bool]) -> tuple[float, float, float]:
    right = sum(guess and label for guess, label in zip(found, truth, strict=True))
    return right / max(sum(found), 1), right / sum(truth), 2 * right / (sum(found) + sum(truth))


def read_sets(folder: Path) -> dict[str, list[tuple[str, bool]]]:
    sets = {}
    for path in sorted(folder.glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            sets[path.stem] = [(it["message"], it["is_fix"] == "1") for it in csv.DictReader(file)]
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sets = read_sets(parser.parse_args().folder)

    print(f"| F1 (precision, recall) | {' | '.join(sets)} | Mean F1 |")
    print("| --- " * (len(sets) + 2) + "|")
    for name, method in METHODS.items():
        scores = [
            precision_recall_f1(
                [method(message) for message, _ in rows], [is_fix for _, is_fix in rows]
            )
            for rows in sets.values()
        ]
        cells = [f"{f1:.3f} ({precision:.2f}, {recall:.2f})" for precision, recall, f1 in scores]
        print(f"| {name} | {' | '.join(cells)} | {fmean(f1 for *_, f1 in scores):.3f} |")


if __name__ == "__main__":
    main()
