"""The table behind every measure: a row for each production file of each change after the cut."""

from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, astuple

from faultcast.mining.support.output import cell, write_table

FILE_EFFORT = 10  # opening a file costs as much as reading this many changed lines

# Each method's column of probabilities.
METHODS = {
    "faultcast": "risk",
    "lines_added": "lines_added_risk",
    "alphabetical": "base_rate",
    "hotspot": "hotspot",
    "kamei": "kamei",
    "builtin": "builtin",
    "ldfr": "ldfr",
    "ada4dp": "ada4dp",
    "ldfr_file": "ldfr_file",
    "ada4dp_file": "ada4dp_file",
}


class Predictions(Struct, frozen=True, dict=True):
    """Columns, with the changes in order and each change's rows together."""

    commit: np.ndarray
    path: np.ndarray
    defective: np.ndarray
    risk: np.ndarray
    rank: np.ndarray
    builtin: np.ndarray
    ldfr: np.ndarray
    ada4dp: np.ndarray
    lines_added: np.ndarray
    lines_deleted: np.ndarray
    code_added: np.ndarray
    judged: np.ndarray
    plain_defective: np.ndarray
    fix: np.ndarray  # the first fix that blames the row, or ""
    level: np.ndarray
    change_risk: np.ndarray
    change_level: np.ndarray
    ldfr_file: np.ndarray
    ldfr_change: np.ndarray
    ada4dp_file: np.ndarray
    ada4dp_change: np.ndarray
    base_rate: np.ndarray
    hotspot: np.ndarray
    lines_added_risk: np.ndarray
    kamei: np.ndarray

    def where(self, keep: np.ndarray) -> "Predictions":
        return Predictions(*(column[keep] for column in astuple(self)))

    def scores(self, method: str) -> np.ndarray:
        return np.asarray(getattr(self, METHODS[method]))

    @cached_property
    def effort(self) -> np.ndarray:
        return np.asarray(self.lines_added + self.lines_deleted + FILE_EFFORT)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each change's first row."""
        return np.sort(np.unique(self.commit, return_index=True)[1])

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each change's number of rows."""
        return np.diff(self.starts, append=len(self.commit))

    @cached_property
    def change(self) -> np.ndarray:
        """Each row's change, counted from 0."""
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each change, the highest of its rows' values."""
        return np.maximum.reduceat(values, self.starts)

    def order(self, *keys: np.ndarray) -> np.ndarray:
        """The rows, change by change, by rising keys. Ties are alphabetical, as on GitHub."""
        return np.lexsort((self.path, *reversed(keys), self.change))

    def write(self, path: Path) -> None:
        columns = asdict(self)
        columns["path"] = np.array([cell(name) for name in self.path], object)
        cells = [(c.astype(int) if c.dtype == bool else c).tolist() for c in columns.values()]
        write_table(path, list(columns), zip(*cells, strict=True))
