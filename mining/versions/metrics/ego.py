"""Measures of a file's neighbourhood. docs/metrics.md gives the formulas.

The file is the *ego*, its neighbours are *alters*, and an edge between two alters is a *tie*.
Many egos are measured at once: each (ego, alter) pair is a *seat*, and ties join seats.
"""

import numpy as np

from faultcast.mining.support.numbers import Floats, Ints
from faultcast.mining.versions.metrics.graph import Graph, locate, share, tally, total_by

MAX_ALTERS = 32  # above this, ego betweenness looks from an even sample of the alters
_BATCH_COST = 1 << 16  # candidate ties handled at once; keeps the work in the CPU's cache


def measure_every_ego(network: Graph, uphill: Graph) -> dict[str, Floats]:
    degrees = network.degrees()
    cost = total_by(network.sources(), uphill.degrees()[network.targets], network.size).cumsum()
    ends = np.flatnonzero(np.diff(cost // _BATCH_COST)) + 1
    parts = []
    for egos in np.split(np.arange(network.size), ends):
        seats = Graph(np.append(0, degrees[egos].cumsum()), network.step(egos)[1])
        parts.append(measure_egos(seats, degrees[seats.targets], uphill))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def measure_egos(seats: Graph, alter_degrees: Ints, uphill: Graph) -> dict[str, Floats]:
    """`seats` points from each ego to its alters, which are nodes of `uphill`."""
    count, ego = seats.size, seats.sources()
    size = seats.degrees().astype(np.float64)
    ties = _find_ties(seats, ego, uphill)
    tie_sources = ties.sources()
    tie_count = total_by(ego, ties.degrees(), count)
    pairs = size * np.maximum(size - 1, 0)
    components = total_by(ego, _component_leaders(ties), count)
    brokerage = (pairs - tie_count) / 2
    betweenness = brokerage * _share_through_ego(seats, ego, ties)
    effective_size = size - share(tie_count, size)

    indirect = total_by(tie_sources, 1 / alter_degrees[ties.targets], len(ego))
    seat_constraint = ((1 + indirect) / size[ego]) ** 2
    constraint = total_by(ego, seat_constraint, count)
    relative = seat_constraint * size[ego] / constraint[ego]
    concentration = total_by(ego, relative * np.log(relative), count)
    hierarchy = share(concentration, size * np.log(np.maximum(size, 1)))
    return {
        "ego_size": size,
        "ego_ties": tie_count,
        "ego_pairs": pairs,
        "ego_density": share(tie_count, pairs),
        "ego_components": components,
        "ego_components_share": share(components, size),
        "ego_brokerage": brokerage,
        "ego_brokerage_share": share(brokerage, pairs / 2),
        "ego_betweenness": betweenness,
        "ego_betweenness_share": share(betweenness, pairs / 2),
        "effective_size": effective_size,
        "efficiency": share(effective_size, size),
        "constraint": constraint,
        "hierarchy": np.where(size == 1, 1.0, hierarchy),
    }


def _find_ties(seats: Graph, ego: Ints, uphill: Graph) -> Graph:
    seat, other = uphill.step(seats.targets)
    other_seat, is_alter = locate(ego << 32 | seats.targets, ego[seat] << 32 | other)
    ends = (seat[is_alter], other_seat[is_alter])
    return Graph.from_edges(len(ego), np.concatenate(ends), np.concatenate(ends[::-1]))


def _component_leaders(graph: Graph) -> Ints:
    """1 for the lowest node of each connected component, 0 for the others."""
    nodes = np.arange(graph.size)
    leader = nodes.copy()
    left, right = graph.sources(), graph.targets
    while len(left):
        np.minimum.at(leader, left, right)
        while not np.array_equal(higher := leader[leader], leader):
            leader = higher
        left, right = leader[left], leader[right]
        apart = left != right
        left, right = left[apart], right[apart]
    return np.array(leader == nodes, np.int64)


def _share_through_ego(seats: Graph, ego: Ints, ties: Graph) -> Floats:
    """Over pairs of untied alters, the mean share of their two-step paths that cross the ego."""
    size, tied = seats.degrees()[ego], ties.degrees()
    position = np.arange(len(ego)) - seats.starts[ego]
    sample = np.flatnonzero(position * MAX_ALTERS % size < MAX_ALTERS)
    untied = (size - 1 - tied)[sample]
    sample, untied = sample[untied > 0], untied[untied > 0]

    row, middle = ties.step(sample)
    path, end = ties.step(middle)
    pairs, detours = tally((row << 32)[path] | end)
    for near in (row << 32 | middle, np.arange(len(sample)) << 32 | sample):
        places, found = locate(pairs, near)
        detours[places[found]] = 0
    bypassed = total_by(pairs >> 32, detours / (detours + 1), len(sample))
    egos = ego[sample]
    return 1 - share(total_by(egos, bypassed, seats.size), total_by(egos, untied, seats.size))
