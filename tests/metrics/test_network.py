from itertools import combinations
from math import log

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.mining.versions.metrics import ego, paths
from faultcast.mining.versions.metrics.graph import Graph
from faultcast.mining.versions.metrics.network import (
    MAX_REMEASURED_NEIGHBOURS,
    NETWORK_COLUMNS,
    measure_network,
)

GLOBAL = {"bonacich_power", "eigenvector", "betweenness", "reciprocal_distance"}
GLOBAL |= {"reach_in", "reach_out", "two_step_reach", "ego_two_step_share", "ego_reach_efficiency"}


def measure(size, edges):
    sources, targets = np.array(list(edges), np.int64).reshape(-1, 2).T
    return measure_network(Graph.from_edges(size, sources, targets))


def named(values):
    return dict(zip(NETWORK_COLUMNS, values.T, strict=True))


@st.composite
def graphs(draw):
    size = draw(st.integers(3, 14))
    node = st.integers(0, size - 1)
    edges = draw(st.lists(st.tuples(node, node), min_size=size, max_size=60))
    return size, {(a, b) for a, b in edges if a != b} | {(0, 1)}


def test_every_metric_of_a_small_graph():
    # 0 has the alters 1, 2 and 3, of which 1 and 2 are tied; 4 lies beyond 3; 5 is alone.
    values = measure(6, [(1, 0), (0, 1), (2, 0), (1, 2), (0, 3), (3, 4)]).values
    shares = np.array([1 / 4, 1 / 4, 1 / 9])
    relative = shares / shares.mean()
    row = named(values[0])
    del row["bonacich_power"], row["eigenvector"]
    assert row == pytest.approx(
        {
            "ego_size": 3,
            "ego_ties": 2,
            "ego_pairs": 6,
            "ego_density": 1 / 3,
            "ego_components": 2,
            "ego_components_share": 2 / 3,
            "ego_two_step_share": 4 / 5,
            "ego_reach_efficiency": 4 / 6,
            "ego_brokerage": 2,
            "ego_brokerage_share": 2 / 3,
            "ego_betweenness": 2,
            "ego_betweenness_share": 2 / 3,
            "effective_size": 7 / 3,
            "efficiency": 7 / 9,
            "constraint": shares.sum(),
            "hierarchy": (relative * np.log(relative)).sum() / (3 * log(3)),
            "degree": 4,
            "two_step_reach": 4,
            "reciprocal_distance": 3.5 / 5,
            "betweenness": 5 / 20,
            "reach_in": 2 / 5,
            "reach_out": 3 / 5,
        }
    )
    assert named(values[4])["hierarchy"] == named(values[4])["constraint"] == 1
    assert not values[5].any()


def test_walks_in_a_star():
    columns = named(measure(5, [(leaf, 0) for leaf in range(1, 5)]).values)
    assert columns["eigenvector"] == pytest.approx([0.5**0.5] + [0.125**0.5] * 4)
    assert columns["bonacich_power"] == pytest.approx([20 / 3] + [8 / 3] * 4)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(graphs())
def test_agrees_with_networkx(case):
    size, edges = case
    directed = nx.empty_graph(size, nx.DiGraph)
    directed.add_edges_from(edges)
    graph, others = directed.to_undirected(), size - 1
    alters = {v: graph.subgraph(graph[v]) for v in graph}
    matrix = nx.to_numpy_array(graph)
    values, vectors = np.linalg.eigh(matrix)
    top = vectors[:, values > values[-1] - 1e-9]
    leading = top @ top.sum(axis=0)
    katz = nx.katz_centrality_numpy(graph, 0.5 / values[-1], dict(graph.degree), normalized=False)

    def harmonic(g):
        return {v: total / others for v, total in nx.harmonic_centrality(g).items()}

    expected = {
        "ego_size": graph.degree,
        "ego_ties": {v: 2 * count for v, count in nx.triangles(graph).items()},
        "ego_density": nx.clustering(graph),
        "ego_components": {v: nx.number_connected_components(alters[v]) for v in graph},
        "ego_brokerage": {v: len(nx.complement(alters[v]).edges) for v in graph},
        "ego_betweenness": {
            v: nx.betweenness_centrality(nx.ego_graph(graph, v), normalized=False)[v] for v in graph
        },
        "effective_size": nx.effective_size(graph, list(graph)),
        "constraint": nx.constraint(graph, list(graph)),
        "degree": directed.degree,
        "two_step_reach": {v: len(nx.ego_graph(graph, v, 2)) - 1 for v in graph},
        "reciprocal_distance": harmonic(graph),
        "reach_in": harmonic(directed),
        "reach_out": harmonic(directed.reverse()),
        "betweenness": nx.betweenness_centrality(directed),
        "eigenvector": leading / np.linalg.norm(leading),
        "bonacich_power": katz,
    }
    columns = named(measure(size, edges).values)
    for name, reference in expected.items():
        wanted = np.nan_to_num([reference[v] for v in graph])
        assert columns[name] == pytest.approx(wanted, abs=1e-7), name


@settings(derandomize=True, max_examples=60, deadline=None)
@given(graphs(), st.sets(st.integers(1, 13)), st.booleans())
def test_local_measures_of_a_changed_node_are_exact(case, targets, is_new):
    size, edges = case
    uses = np.array(sorted(v for v in targets if v < size), np.int64)
    node = size if is_new else 0
    after = {edge for edge in edges if edge[0] != node} | {(node, v) for v in uses}
    expected = named(measure(size + is_new, after).values[node])
    row = named(measure(size, edges).measure_changed(None if is_new else node, uses))
    for name in set(NETWORK_COLUMNS) - GLOBAL:
        assert row[name] == pytest.approx(expected[name], abs=1e-9), name
    assert all(value >= 0 for value in row.values())


def test_a_new_leaf_takes_its_global_measures_from_its_neighbour():
    row = named(measure(4, [(0, 1), (1, 2), (2, 3)]).measure_changed(None, np.array([1])))
    assert row["reach_out"] == pytest.approx((1 + 1 / 2 + 1 / 3) / 4)
    assert row["reciprocal_distance"] == pytest.approx((1 + 1 / 2 + 1 / 2 + 1 / 3) / 4)
    assert (row["two_step_reach"], row["reach_in"], row["betweenness"]) == (3, 0, 0)


def test_a_hub_keeps_its_row_but_for_the_degree():
    size = MAX_REMEASURED_NEIGHBOURS + 2
    network = measure(size, [(leaf, 0) for leaf in range(1, size)])
    row = named(network.measure_changed(0, np.array([1])))
    assert row == named(network.values[0]) | {"degree": size}


def test_long_paths_end_at_the_horizon():
    columns = named(measure(100, [(v, v + 1) for v in range(99)]).values)
    assert columns["reach_out"][0] == pytest.approx(sum(1 / d for d in range(1, 17)) / 99)


def test_a_clique_has_no_brokers():
    columns = named(measure(70, combinations(range(70), 2)).values)
    assert set(columns["ego_density"]) == set(columns["ego_components"]) == {1}
    assert not columns["ego_betweenness"].any()


def test_samples_stay_close_to_the_exact_values(monkeypatch):
    size = 2 * paths.MAX_REACH_SOURCES
    edges = [(b, a) for a, b in nx.powerlaw_cluster_graph(size, 5, 0.6, seed=1).edges]
    sampled = named(measure(size, edges).values)
    monkeypatch.setattr(paths, "MAX_REACH_SOURCES", size)
    monkeypatch.setattr(paths, "MAX_BETWEENNESS_SOURCES", size)
    monkeypatch.setattr(ego, "MAX_ALTERS", size)
    for name, exact in named(measure(size, edges).values).items():
        error = np.abs(sampled[name] - exact).sum() / exact.sum()
        assert error < (0.35 if name == "betweenness" else 0.1), name
