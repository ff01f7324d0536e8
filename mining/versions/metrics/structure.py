"""The CK and network metrics of every file in a version. docs/metrics.md defines them.

Inside, files are numbered in the order of their paths, so the caller's order changes no value.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from faultcast.mining.support.arrays import pack_texts, unpack_texts
from faultcast.mining.support.numbers import Floats
from faultcast.mining.versions.metrics.graph import Graph, locate
from faultcast.mining.versions.metrics.network import NETWORK_COLUMNS, Network, measure_network
from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.java.inheritance import Hierarchy, Lineage
from faultcast.syntax.languages.java.names import NameScope, TypeIndex, qualify

CK_COLUMNS = ("loc", "wmc", "dit", "noc", "cbo", "rfc", "lcom")
STRUCTURE_COLUMNS = CK_COLUMNS + NETWORK_COLUMNS

_GRAPHS = ("uses", "used_by", "undirected", "uphill")


class Snapshot(Struct, frozen=True, eq=False):
    """One measured version."""

    paths: tuple[str, ...]
    values: Floats  # [paths, STRUCTURE_COLUMNS]
    _index: TypeIndex
    _hierarchy: Hierarchy
    _network: Network

    def measure_changed(self, path: str, facts: FileFacts, old_path: str | None = None) -> Floats:
        """The row of one changed, renamed or new file, with all other files as they were."""
        node = self._node(old_path) if old_path is not None else None
        node = self._node(path) if node is None else node
        scope = NameScope(self._index, path, facts)
        files, libraries = scope.dependencies()
        uses = np.array(sorted(files - {node}), np.int64)
        dependents = self._network.dependents(node)
        coupled = len(dependents) + int((~locate(dependents, uses)[1]).sum())
        children = 0 if node is None else self._hierarchy.children[node]
        lineage = Lineage.resolve(scope, facts)
        row = _ck_row(facts, lineage, children, coupled + libraries, self._hierarchy)
        return np.concatenate([row, self._network.measure_changed(node, uses)])

    def to_arrays(self) -> dict[str, np.ndarray]:
        network = self._network
        arrays: dict[str, Any] = {
            "paths": pack_texts(self.paths),
            "values": self.values,
            "type_names": pack_texts(self._index.names),
            "type_files": np.array(self._index.files, np.int64),
            "depths": self._hierarchy.depths,
            "children": self._hierarchy.children,
            "onward": network.onward,
            "eigenvalue": network.eigenvalue,
        }
        for name in _GRAPHS:
            graph = getattr(network, name)
            arrays[f"{name}_starts"] = graph.starts.astype(np.int32)
            arrays[f"{name}_targets"] = graph.targets.astype(np.int32)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        paths, values = tuple(unpack_texts(arrays["paths"])), arrays["values"]
        order = sorted(range(len(paths)), key=paths.__getitem__)
        uses, used_by, undirected, uphill = (
            Graph(*(arrays[f"{name}_{p}"].astype(np.int64) for p in ("starts", "targets")))
            for name in _GRAPHS
        )
        measured = values[order, len(CK_COLUMNS) :], arrays["onward"], arrays["eigenvalue"]
        network = Network(uses, used_by, undirected, uphill, *measured)
        names, files = unpack_texts(arrays["type_names"]), arrays["type_files"].tolist()
        index = TypeIndex(names, files, [paths[at] for at in order])
        hierarchy = Hierarchy(arrays["depths"], arrays["children"])
        return cls(paths, values, index, hierarchy, network)

    def _node(self, path: str) -> int | None:
        paths = self._index.paths
        at = bisect_left(paths, path)
        return at if at < len(paths) and paths[at] == path else None


def measure_version(files: Mapping[str, FileFacts]) -> Snapshot:
    """Measure all files of one version, given by path."""
    paths = sorted(files)
    facts = [files[path] for path in paths]
    index, numbers = _index_types(paths, facts)
    starts, used, libraries, lineages = [0], [], [], []
    for node, (path, file_facts) in enumerate(zip(paths, facts, strict=True)):
        scope = NameScope(index, path, file_facts)
        targets, library_count = scope.dependencies()
        used += sorted(targets - {node})
        starts.append(len(used))
        libraries.append(library_count)
        lineages.append(Lineage.resolve(scope, file_facts))
    network = measure_network(Graph(np.array(starts), np.array(used, np.int64)))
    hierarchy = Hierarchy.build(lineages, numbers)

    couplings = (network.undirected.degrees() + libraries).tolist()
    rows = [
        _ck_row(*file, hierarchy)
        for file in zip(facts, lineages, hierarchy.children.tolist(), couplings, strict=True)
    ]
    values = np.hstack([np.reshape(rows, (-1, len(CK_COLUMNS))), network.values])
    nodes = {path: node for node, path in enumerate(paths)}
    return Snapshot(
        tuple(files), values[[nodes[path] for path in files]], index, hierarchy, network
    )


def _index_types(
    paths: Sequence[str], facts: Sequence[FileFacts]
) -> tuple[TypeIndex, list[list[int]]]:
    """The index, and the number there of each type of each file."""
    types = sorted(
        (qualify(own.package, declared.name), node, position)
        for node, own in enumerate(facts)
        for position, declared in enumerate(own.types)
    )
    numbers = [[0] * len(own.types) for own in facts]
    for number, (_, node, position) in enumerate(types):
        numbers[node][position] = number
    return TypeIndex([t[0] for t in types], [t[1] for t in types], paths), numbers


def _ck_row(
    facts: FileFacts, lineage: Lineage, noc: int, cbo: int, hierarchy: Hierarchy
) -> tuple[int, ...]:
    """`noc` counts the children in other files."""
    noc += lineage.own_children()
    dit = max(lineage.dit(hierarchy), min(facts.wmc, 1))  # top-level methods imply a class
    return facts.loc, facts.wmc, dit, noc, cbo, facts.rfc, facts.lcom
