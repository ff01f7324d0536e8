"""Why a file's risk is what it is.

A reason is a fact about the change. It is given only if the score falls when the features behind
it are set to those of a plain edit, and reasons are ordered by that fall.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from faultcast.mining.features.past import counted_edits, nearby_origins
from faultcast.mining.features.table import COLUMN
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import EVERYWHERE, NEVER, FileState, History
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.lines.marks import UNKNOWN
from faultcast.mining.support.times import YEAR
from faultcast.models.ranker.model import Ranker

MAX_REASONS = 3
MIN_EFFECT = 0.04  # in log odds
_MAX_COMMITS = 3
_LARGE_FILE = 1000
_MIN_BLAMED, _MIN_CHANGES = 3, 15  # before packages are compared
_SIZE = "lines_added code_added tokens distinct_tokens new_tokens calls assignments"


@dataclass(frozen=True)
class Fact:
    text: str
    features: str  # the names of the features behind it
    commits: tuple[str, ...] = ()


def explain(
    ranker: Ranker, history: History, traced: TracedChange, place: int, features: np.ndarray
) -> list[Fact]:
    """The reasons for the edit at `place` in the change, whose row is `features`."""
    edit, file = traced.edits[place], traced.files[place]
    if not edit.written:
        return []
    value = {name: float(features[column]) for name, column in COLUMN.items()}
    facts = [
        *_diff_facts(value),
        *_line_facts(history, edit, value),
        *_file_facts(history, file, traced.clock.elapsed, value),
        *_package_facts(history, edit.patch.path, traced.clock.elapsed),
    ]
    plain = dict(zip(ranker.features, ranker.plain, strict=True))
    without = np.tile(features, (len(facts) + 1, 1))
    for row, fact in zip(without[1:], facts, strict=True):
        for name in plain.keys() & fact.features.split():
            row[COLUMN[name]] = plain[name]
    actual, *others = ranker.log_odds(without).tolist()
    effects = sorted(zip(others, facts, strict=True), key=lambda pair: pair[0])
    return [fact for other, fact in effects if actual - other >= MIN_EFFECT][:MAX_REASONS]


def _diff_facts(value: dict[str, float]) -> Iterator[Fact]:
    written, branches = int(value["code_added"]), int(value["net_branches"])
    if written >= 8:
        text = f"{'New file with' if value['is_new'] else 'Writes'} {written:,} lines of code"
        if branches >= 3:
            text += f", adding {branches:,} branches"
        yield Fact(text, f"{_SIZE} branches net_branches comparisons")
    elif branches >= 1:
        text = f"Adds {_count(branches, 'branch', 'branches')}"
        yield Fact(text, "branches net_branches comparisons")
    if value["loops"] >= 1:
        yield Fact(f"Writes {_count(int(value['loops']), 'loop', 'loops')}", "loops")
    if value["hunks"] >= 4 and not value["is_new"]:
        yield Fact(f"Changes code in {value['hunks']:.0f} places", "hunks insertions")
    if value["concurrency"] >= 1:
        uses = _count(int(value["concurrency"]), "use", "uses")
        yield Fact(f"{uses} of locks, threads or executors in the new code", "concurrency")
    if value["change_files"] >= 3 and 0.5 <= value["code_share"] < 0.995:
        text = f"Holds {value['code_share']:.0%} of the change's new code"
        yield Fact(text, "code_share larger_files")


def _line_facts(history: History, edit: FileEdit, value: dict[str, float]) -> Iterator[Fact]:
    edits = history.edits
    replaced, nearby = _known(edit.removed_origins), _known(nearby_origins(edit))
    if lines := int(value["replaced_fix_lines"]):
        writers = [edits.change[edit_id] for edit_id in replaced]
        fixes = _latest(history, filter(history.changes.is_fix.__getitem__, writers))
        text = f"Rewrites {_count(lines, 'line', 'lines')} that an earlier fix wrote"
        yield Fact(text, "replaced_fix_lines nearby_fix_lines", fixes)
    if value["nearby_blamed_lines"]:
        fixes = _latest(history, (edits.fixed_by[edit_id] for edit_id in nearby))
        text = "Edits in or next to code from a change that needed a fix"
        yield Fact(text, "nearby_blamed_lines replaced_blamed_lines", fixes)
    if replaced and value["replaced_age_days"] < 30:
        days = int(value["replaced_age_days"])
        age = f"{_count(days, 'day', 'days')} old" if days else "less than a day old"
        writer = _latest(history, [edits.change[max(replaced)]])
        yield Fact(f"Rewrites code that is {age}", "replaced_age_days nearby_age_days", writer)


def _file_facts(
    history: History, file: FileState | None, now: int, value: dict[str, float]
) -> Iterator[Fact]:
    edits, changes = history.edits, history.changes
    own = counted_edits(history, file)
    if value["file_lines"] >= _LARGE_FILE and not value["is_new"]:
        text = f"A large file: {value['file_lines']:,.0f} lines"
        yield Fact(text, "file_lines relative_file_lines")
    if (count := int(value["fixes_last_year"])) >= 2:
        recent = [edits.change[edit_id] for edit_id in own]
        fixes = (c for c in recent if changes.is_fix[c] and now - changes.time[c] <= YEAR)
        text = f"{count} fixes to this file in the last year"
        features = "fixes_last_year recent_fixes file_fix_rate relative_recent_fixes"
        yield Fact(text, features, _latest(history, fixes))
    if (count := int(value["times_blamed"])) >= 2:
        text = f"{count} of this file's last {len(own)} code changes needed a fix"
        fixes_of_own = _latest(history, (edits.fixed_by[edit_id] for edit_id in own))
        yield Fact(text, "times_blamed file_blame_rate", fixes_of_own)


def _package_facts(history: History, path: str, now: int) -> Iterator[Fact]:
    here = history.activity(path.rpartition("/")[0]).at(now)
    everywhere = history.activity(EVERYWHERE).at(now)
    blamed, changes = everywhere.blamed - here.blamed, everywhere.changes - here.changes
    if min(here.blamed, blamed) >= _MIN_BLAMED and min(here.changes, changes) >= _MIN_CHANGES:
        ratio = (here.blamed / here.changes) / (blamed / changes)
        if ratio >= 1.5:
            text = f"Changes in this package have lately needed a fix {ratio:.1f} times as often"
            yield Fact(f"{text} as others", "folder_blame_rate folder_fix_rate")


def _known(origins: Counter[int]) -> list[int]:
    return [edit_id for edit_id in origins if edit_id != UNKNOWN]


def _latest(history: History, changes: Iterable[int]) -> tuple[str, ...]:
    newest = sorted(set(changes) - {NEVER}, reverse=True)[:_MAX_COMMITS]
    return tuple(history.commits[change] for change in newest)


def _count(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
