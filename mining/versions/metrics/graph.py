"""A graph in two arrays, and the few operations that the network metrics are built from."""

from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from faultcast.mining.support.numbers import Floats, Ints


class Graph(Struct, frozen=True):
    """Node `v` points to `targets[starts[v] : starts[v + 1]]`, in ascending order."""

    starts: Ints
    targets: Ints

    @classmethod
    def from_edges(cls, size: int, sources: Ints, targets: Ints) -> Self:
        """Repeated edges count once."""
        keys, _ = tally(sources << 32 | targets)
        return cls(np.searchsorted(keys, np.arange(size + 1) << 32), keys & 0xFFFFFFFF)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def degrees(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def degrees_of(self, nodes: Ints) -> Ints:
        return self.starts[nodes + 1] - self.starts[nodes]

    def sources(self) -> Ints:
        """The node that each edge leaves."""
        return np.arange(self.size).repeat(self.degrees())

    def neighbours(self, node: int) -> Ints:
        return self.targets[self.starts[node] : self.starts[node + 1]]

    def step(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Every edge that leaves `nodes`: the position of its source there, and its target."""
        counts = self.degrees_of(nodes)
        origins = np.arange(len(nodes)).repeat(counts)
        shifts = (self.starts[nodes + 1] - counts.cumsum()).repeat(counts)
        return origins, self.targets[shifts + np.arange(len(origins))]

    def reversed(self) -> Self:
        return self.from_edges(self.size, self.targets, self.sources())

    def undirected(self) -> Self:
        ends = (self.sources(), self.targets)
        return self.from_edges(self.size, np.concatenate(ends), np.concatenate(ends[::-1]))

    def uphill(self) -> Self:
        """Each edge of an undirected graph once, towards its busier end. Hubs have few of these."""
        sources = self.sources()
        height = self.degrees() << 32 | np.arange(self.size)
        rising = height[sources] < height[self.targets]
        return self.from_edges(self.size, sources[rising], self.targets[rising])


def tally(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in ascending order, and how often each occurs."""
    return np.unique(keys, return_counts=True)


def locate(ascending: Ints, keys: Ints) -> tuple[Ints, NDArray[np.bool_]]:
    """Where each key is, and whether it is there at all."""
    places = np.searchsorted(ascending, keys)
    return places, np.append(ascending, -1)[places] == keys


def total_by(groups: Ints, values: Floats | Ints, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def share(part: Floats | Ints, whole: Floats | Ints | float) -> Floats:
    """part / whole, and 0 where the whole is 0."""
    return np.divide(part, whole, out=np.zeros(len(part)), where=np.not_equal(whole, 0))
