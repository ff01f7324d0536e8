"""Measures that follow shortest paths across the whole graph.

Following all of them costs the square of the graph's size. So above a fixed size the paths start
from an even sample of the files, and the totals are scaled up.
"""

import numpy as np
from msgspec import Struct

from faultcast.mining.support.numbers import Floats, Ints, spread
from faultcast.mining.versions.metrics.graph import Graph, share, total_by

MAX_REACH_SOURCES = 1024
MAX_BETWEENNESS_SOURCES = 256
MAX_STEPS = 16  # files further apart count as unconnected
_BATCH_EDGES = 1 << 12
_BATCH_CELLS = 1 << 17  # sources times files searched at once


class Reachability(Struct, frozen=True):
    """What each node can get to."""

    files: Floats
    within_two: Floats
    weighted: Floats  # the sum of 1 / distance
    onward: Floats  # the same for a newcomer that points to this node alone


def measure_reach(graph: Graph) -> Reachability:
    sample = spread(graph.size, MAX_REACH_SOURCES)
    degrees = graph.degrees()
    counts = _count_by_distance(graph, sample)

    # Neighbours are known exactly; the sample speaks only for the files beyond them.
    beyond_in_sample = len(sample) - np.bincount(sample, minlength=graph.size) - counts[0]
    counts *= share(graph.size - 1 - degrees, beyond_in_sample)
    counts[0] = degrees
    distances = np.arange(1, MAX_STEPS + 1)
    return Reachability(
        files=counts.sum(axis=0),
        within_two=counts[0] + counts[1],
        weighted=np.einsum("d,dn->n", 1 / distances, counts),
        onward=1 + np.einsum("d,dn->n", 1 / (distances + 1), counts),
    )


def _count_by_distance(graph: Graph, sample: Ints) -> Floats:
    """[MAX_STEPS, nodes]. One breadth-first search serves all sampled files, each being one bit."""
    bit = np.arange(len(sample))
    frontier = np.zeros((graph.size, (len(sample) + 63) // 64), np.uint64)  # [nodes, words]
    frontier[sample, bit // 64] = np.uint64(1) << (bit % 64).astype(np.uint64)
    unseen, sources = ~frontier, graph.sources()
    news = np.bincount(sample, minlength=graph.size) > 0
    counts = np.zeros((MAX_STEPS, graph.size))
    for found in counts:
        live = np.flatnonzero(news[graph.targets])
        if not len(live):
            break
        arrived = np.zeros_like(frontier)
        for first in range(0, len(live), _BATCH_EDGES):
            edges = live[first : first + _BATCH_EDGES]
            leaving = sources[edges]
            starts = np.flatnonzero(np.diff(leaving, prepend=-1))
            nodes = leaving[starts]
            bits = np.bitwise_or.reduceat(frontier.take(graph.targets[edges], axis=0), starts)
            bits &= unseen[nodes]
            unseen[nodes] ^= bits
            arrived[nodes] |= bits
            found[nodes] += np.bitwise_count(bits).sum(axis=1)
        frontier, news = arrived, found > 0
    return counts


def measure_betweenness(uses: Graph, used_by: Graph, below: Floats, above: Floats) -> Floats:
    """Over ordered pairs of other files, the summed share of shortest paths through each file.

    `below` and `above` count the files that each file reaches and is reached by. Sampled starts
    see a file well when many files lie above it, and sampled ends when many lie below it.
    """
    sample = spread(uses.size, MAX_BETWEENNESS_SOURCES)
    from_starts = _crossings(uses, sample)
    if len(sample) == uses.size:
        return from_starts
    blend = share(above * from_starts + below * _crossings(used_by, sample), above + below)
    return blend * uses.size / len(sample)


def _crossings(graph: Graph, sources: Ints) -> Floats:
    total = np.zeros(graph.size)
    batch = max(1, _BATCH_CELLS // max(1, graph.size))
    for first in range(0, len(sources), batch):
        _add_crossings(graph, sources[first : first + batch], total)
    return total


def _add_crossings(graph: Graph, sources: Ints, total: Floats) -> None:
    """Brandes's algorithm, one level at a time. A *cell* is a node in one source's search."""
    place = np.full(len(sources) * graph.size, -1, np.int32)  # of each cell within its level
    nodes, paths = sources, np.ones(len(sources))
    cells = np.arange(len(sources)) * graph.size + nodes
    place[cells] = 0
    levels: list[tuple[Ints, Floats, Ints, Ints, Floats]] = []
    while len(cells) and len(levels) < MAX_STEPS:
        parent, targets = graph.step(nodes)
        reached = (cells - nodes)[parent] + targets
        fresh = np.flatnonzero(place[reached] < 0)
        parent, reached = parent[fresh], reached[fresh]
        order = np.arange(len(reached))
        place[reached] = order
        distinct = np.flatnonzero(place[reached] == order)
        cells, children = reached[distinct], targets[fresh[distinct]]
        place[cells] = order[: len(cells)]
        child = place[reached].astype(np.int64)
        child_paths = total_by(child, paths[parent], len(cells))
        levels.append((nodes, paths, parent, child, child_paths))
        nodes, paths = children, child_paths

    dependency = np.zeros(len(nodes))
    for nodes, paths, parent, child, child_paths in reversed(levels[1:]):
        dependency = paths * total_by(parent, ((1 + dependency) / child_paths)[child], len(nodes))
        np.add.at(total, nodes, dependency)
