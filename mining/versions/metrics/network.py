"""The 24 network metrics of a dependency graph. docs/metrics.md defines them."""

import numpy as np
from msgspec import Struct

from faultcast.mining.support.numbers import Floats, Ints, distinct
from faultcast.mining.versions.metrics.ego import measure_egos, measure_every_ego
from faultcast.mining.versions.metrics.graph import Graph, locate, share, total_by
from faultcast.mining.versions.metrics.paths import measure_betweenness, measure_reach
from faultcast.mining.versions.metrics.spectral import ATTENUATION, measure_walks

NETWORK_COLUMNS = (
    "ego_size",
    "ego_ties",
    "ego_pairs",
    "ego_density",
    "ego_components",
    "ego_components_share",
    "ego_two_step_share",
    "ego_reach_efficiency",
    "ego_brokerage",
    "ego_brokerage_share",
    "ego_betweenness",
    "ego_betweenness_share",
    "effective_size",
    "efficiency",
    "constraint",
    "hierarchy",
    "degree",
    "bonacich_power",
    "two_step_reach",
    "reciprocal_distance",
    "eigenvector",
    "betweenness",
    "reach_in",
    "reach_out",
)
MAX_REMEASURED_NEIGHBOURS = 128  # a busier file keeps its row, as one change hardly moves it
_DECIMALS = 12  # beyond these lies rounding noise
_EIGENVECTOR, _POWER = map(NETWORK_COLUMNS.index, ("eigenvector", "bonacich_power"))
_NONE: Ints = np.zeros(0, np.int64)


class Network(Struct, frozen=True):
    """A measured graph, with what it takes to measure one changed node against it."""

    uses: Graph
    used_by: Graph
    undirected: Graph
    uphill: Graph
    values: Floats  # [nodes, 24]
    onward: Floats  # [nodes, 2]: Reach.onward without and with direction
    eigenvalue: Floats  # [1]

    def dependents(self, node: int | None) -> Ints:
        return _NONE if node is None else self.used_by.neighbours(node)

    def measure_changed(self, node: int | None, uses: Ints) -> Floats:
        """The row of `node`, or of a new node, if it pointed to `uses` (ascending) instead."""
        old_uses, old_alters, stored = _NONE, _NONE, np.zeros(len(NETWORK_COLUMNS))
        if node is not None:
            old_uses, old_alters = self.uses.neighbours(node), self.undirected.neighbours(node)
            stored = self.values[node]
        if np.array_equal(uses, old_uses):
            return stored
        columns = dict(zip(NETWORK_COLUMNS, stored.reshape(-1, 1), strict=True))
        dependents = self.dependents(node)
        columns["degree"] = np.array([len(uses) + len(dependents)], np.float64)
        if len(dependents) > MAX_REMEASURED_NEIGHBOURS:
            return _table(columns).ravel()

        alters = distinct(np.concatenate([uses, dependents]))
        degrees = self.undirected.degrees_of(alters) + ~locate(old_alters, alters)[1]
        others = self.uses.size - (node is not None)
        before = self._guess(old_alters, old_uses, others)
        for name, guess in self._guess(alters, uses, others).items():
            columns[name] = np.maximum(columns[name] + guess - before[name], 0) * (guess > 0)
        columns["betweenness"] = columns["betweenness"] * (len(uses) > 0)
        seats = Graph(np.array([0, len(alters)]), alters)
        columns |= measure_egos(seats, degrees, self.uphill)
        columns |= _two_step_columns(seats, degrees, columns["two_step_reach"], others)
        return _table(columns).ravel()

    def _guess(self, alters: Ints, uses: Ints, others: int) -> dict[str, float]:
        """Global measures from the neighbours' own. A stored one moves as far as its guess does."""
        scale, others = max(self.eigenvalue[0], 1), max(others, 1)
        missed = np.prod(1 - np.minimum((self.undirected.degrees_of(alters) + 1) / others, 1))

        def reach(onward: Floats) -> float:
            return min(1, (onward.max() + (len(onward) - 1) / 2) / others) if len(onward) else 0

        return {
            "eigenvector": self.values[alters, _EIGENVECTOR].sum() / scale,
            "bonacich_power": len(alters) + ATTENUATION / scale * self.values[alters, _POWER].sum(),
            "two_step_reach": others * (1 - float(missed)),
            "reciprocal_distance": reach(self.onward[alters, 0]),
            "reach_out": reach(self.onward[uses, 1]),
        }


def measure_network(uses: Graph) -> Network:
    used_by, undirected = uses.reversed(), uses.undirected()
    uphill = undirected.uphill()
    around, below, above = map(measure_reach, (undirected, uses, used_by))
    eigenvalue, eigenvector, power = measure_walks(undirected)
    others = uses.size - 1
    crossings = measure_betweenness(uses, used_by, below.files, above.files)
    alter_degrees = undirected.degrees()[undirected.targets]
    columns = {
        **measure_every_ego(undirected, uphill),
        **_two_step_columns(undirected, alter_degrees, around.within_two, others),
        "degree": (uses.degrees() + used_by.degrees()).astype(np.float64),
        "bonacich_power": power,
        "reciprocal_distance": share(around.weighted, others),
        "eigenvector": eigenvector,
        "betweenness": share(crossings, others * max(others - 1, 0)),
        "reach_in": share(above.weighted, others),
        "reach_out": share(below.weighted, others),
    }
    onward = np.column_stack([around.onward, below.onward])
    return Network(
        uses, used_by, undirected, uphill, _table(columns), onward, np.array([eigenvalue])
    )


def _two_step_columns(
    seats: Graph, alter_degrees: Ints, estimate: Floats, others: int
) -> dict[str, Floats]:
    """An estimated reach is first held within the bounds that the alters' degrees set."""
    ego = seats.sources()
    at_least = seats.degrees()
    np.maximum.at(at_least, ego, alter_degrees)
    at_most = total_by(ego, alter_degrees, seats.size)
    reach = np.clip(estimate, at_least, np.minimum(at_most, others))
    return {
        "two_step_reach": reach,
        "ego_two_step_share": share(reach, others),
        "ego_reach_efficiency": share(reach, at_most),
    }


def _table(columns: dict[str, Floats]) -> Floats:
    table: Floats = np.array([columns[name] for name in NETWORK_COLUMNS]).T.round(_DECIMALS)
    return table + 0.0  # turns -0.0 into 0.0
