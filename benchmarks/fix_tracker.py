"""How many fixes that a tracker links to commits are found, with its export and without.

    python -m benchmarks.fix_tracker APACHEJIT REPOSITORIES [--defects4j FILE]

APACHEJIT holds AMQ.csv, KAFKA.csv and ZOOKEEPER.csv (`issue_key,commit_id`). REPOSITORIES holds
clones named `owner+name`. With Defects4J's list, messages alone are tried on each clone it names.
"""

import argparse
import csv
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.fix_messages import KEYWORDS, precision_recall_f1
from faultcast.bot.trackers.export import read_export
from faultcast.mining.dataset.building import MiningOptions, build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository

PROJECTS = {"AMQ": "apache+activemq", "KAFKA": "apache+kafka", "ZOOKEEPER": "apache+zookeeper"}
LISTED_YEARS = range(2011, 2019)  # inside the lists' span, away from its edges


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def mine(clone: Path, options: MiningOptions) -> Dataset:
    with open_repository(clone) as repository:
        return build_dataset(repository, repository.resolve("HEAD"), options)


def listed_changes(dataset: Dataset, commits: set[str]) -> list[int]:
    """The changes that touch production code and are, or merge, a listed commit. Each once."""
    touching = set(dataset.history.edits.change)
    return [
        number
        for number, change in enumerate(dataset.changes)
        if number in touching and commits & {change.commit, *(it.commit for it in change.merged)}
    ]


def has_keyword(change: Change) -> bool:
    return any(map(KEYWORDS.search, (change.message, *(it.message for it in change.merged))))


def recalls(dataset: Dataset, listed: list[int]) -> str:
    by_keyword = sum(has_keyword(dataset.changes[number]) for number in listed)
    found = sum(dataset.verdicts[number].is_fix for number in listed)
    return f"{by_keyword / len(listed):.3f} | {found / len(listed):.3f}"


def agreement(project: str, linked: Dataset, alone: Dataset) -> str:
    """Messages against the tracker, on the changes to code that name one of its issues."""
    edits = alone.history.edits
    with_code = {n for n, code in zip(edits.change, edits.changes_code, strict=True) if code}
    rows = [
        number
        for number, change in enumerate(alone.changes)
        if number in with_code
        and f"{project}-" in change.message
        and time.gmtime(change.time).tm_year in LISTED_YEARS
    ]
    truth = [linked.verdicts[number].evidence.startswith("tracker") for number in rows]
    guesses = (
        [True] * len(rows),
        [has_keyword(alone.changes[number]) for number in rows],
        [alone.verdicts[number].is_fix for number in rows],
    )
    scores = (precision_recall_f1(found, truth) for found in guesses)
    cells = " | ".join(
        f"{f1:.3f} ({precision:.2f}, {recall:.2f})" for precision, recall, f1 in scores
    )
    return f"| {project} | {len(rows)} | {cells} |"


def measure_exports(folder: Path, repositories: Path) -> None:
    print("| Project | Listed fixes | `fix\\|bug` | Messages | With the export |")
    print("| --- | --- | --- | --- | --- |")
    agreements = []
    for project, name in PROJECTS.items():
        rows = read_rows(folder / f"{project}.csv")
        with tempfile.TemporaryDirectory() as scratch:
            export = Path(scratch, "keys.txt")
            export.write_text("\n".join(row["issue_key"] for row in rows), encoding="utf-8")
            linked = mine(repositories / name, MiningOptions(reports=read_export(export)))
        listed = listed_changes(linked, {row["commit_id"] for row in rows})
        found = sum(linked.verdicts[number].is_fix for number in listed) / len(listed)
        alone = mine(repositories / name, MiningOptions())
        print(f"| {project} | {len(listed)} | {recalls(alone, listed)} | {found:.3f} |", flush=True)
        agreements.append(agreement(project, linked, alone))
    print("\n| F1 (precision, recall) | Changes | Every change | `fix\\|bug` | Messages |")
    print("| --- | --- | --- | --- | --- |", *agreements, sep="\n")


def measure_messages(defects4j: Path, repositories: Path) -> None:
    fixes = defaultdict(set)
    for row in read_rows(defects4j):
        fixes[row["repo"].replace("/", "+")].add(row["fixed_commit"])
    print("\n| Repository | Listed fixes | `fix\\|bug` | Messages |\n| --- | --- | --- | --- |")
    for name, commits in sorted(fixes.items()):
        if (repositories / name).exists():
            dataset = mine(repositories / name, MiningOptions())
            if listed := listed_changes(dataset, commits):
                print(f"| {name} | {len(listed)} | {recalls(dataset, listed)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apachejit", type=Path)
    parser.add_argument("repositories", type=Path)
    parser.add_argument("--defects4j", type=Path)
    arguments = parser.parse_args()
    measure_exports(arguments.apachejit, arguments.repositories)
    if arguments.defects4j:
        measure_messages(arguments.defects4j, arguments.repositories)


if __name__ == "__main__":
    main()
