"""Decision trees as flat arrays, so that scoring needs numpy alone."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

WALKS_AT_ONCE = 1 << 15  # (row, tree) pairs; keeps the working arrays in the processor's cache
LEVELS_AT_ONCE = 6  # levels walked before the finished pairs are dropped


class DecisionTree(NamedTuple):
    """One tree's nodes, root first. A leaf has a negative `left`, as in scikit-learn."""

    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray


class Trees(Struct, frozen=True, eq=False, dict=True):
    """Many trees end to end. A row goes left when `x <= threshold`; a leaf points to itself."""

    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray
    roots: np.ndarray

    @classmethod
    def join(cls, trees: Sequence[DecisionTree]) -> Self:
        feature, threshold, left, right, value = map(np.concatenate, zip(*trees, strict=True))
        sizes = [len(tree[0]) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        offset, itself, leaf = np.repeat(roots, sizes), np.arange(len(left)), left < 0
        return cls(
            feature=np.where(leaf, 0, feature).astype(np.int32),
            threshold=threshold.astype(np.float64),
            left=np.where(leaf, itself, left + offset).astype(np.int32),
            right=np.where(leaf, itself, right + offset).astype(np.int32),
            value=value.astype(np.float64),
            roots=roots.astype(np.int32),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        """Read what `to_arrays` gave. Other keys are ignored."""
        return cls(*(arrays[name] for name in cls.__struct_fields__))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return asdict(self)

    def followed_by(self, other: "Trees") -> "Trees":
        shift = np.int32(len(self.left))
        moved = replace(
            other, left=other.left + shift, right=other.right + shift, roots=other.roots + shift
        )
        later = moved.to_arrays()
        return Trees.from_arrays(
            {name: np.append(own, later[name]) for name, own in self.to_arrays().items()}
        )

    def total(self, rows: np.ndarray) -> np.ndarray:
        """The sum of the trees' leaf values for each row."""
        totals = np.zeros(len(rows))
        step = max(1, WALKS_AT_ONCE // len(self.roots))
        for start in range(0, len(rows), step):
            leaves = self._leaves(rows[start : start + step])
            totals[start : start + step] = self.value.take(leaves).sum(axis=1)
        return totals

    @cached_property
    def _children(self) -> np.ndarray:
        """Node n's right child is at 2n, and its left child at 2n + 1."""
        return np.column_stack([self.right, self.left]).astype(np.intp).ravel()

    def _leaves(self, rows: np.ndarray) -> np.ndarray:
        cells = np.asarray(rows, dtype=np.float64).ravel()
        row_start = np.repeat(np.arange(len(rows)) * rows.shape[1], len(self.roots))
        nodes = np.tile(self.roots.astype(np.intp), len(rows))
        leaves, walking = nodes.copy(), np.arange(len(nodes))
        while len(walking):
            for _ in range(LEVELS_AT_ONCE):
                cell = cells.take(row_start + self.feature.take(nodes))
                nodes = self._children.take(2 * nodes + (cell <= self.threshold.take(nodes)))
            leaves[walking] = nodes
            unfinished = np.flatnonzero(self.left.take(nodes) != nodes)
            walking, nodes, row_start = (a.take(unfinished) for a in (walking, nodes, row_start))
        return leaves.reshape(len(rows), -1)
