"""Depth of inheritance (DIT) and number of children (NOC), of a file's top-level types."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct

from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.java.names import NameScope

_OBJECT = -1
_LIBRARY_CLASS = -2  # its depth is unknown, so it counts as extending Object
_ROOT_DEPTHS = {_OBJECT: 0, _LIBRARY_CLASS: 1}


class Hierarchy(Struct, frozen=True):
    """Who extends whom in one version. Types are numbered as in the TypeIndex."""

    depths: np.ndarray  # of each type
    children: np.ndarray  # of each file: the classes in other files that extend its top-level ones

    @classmethod
    def build(cls, lineages: Sequence["Lineage"], numbers: Sequence[Sequence[int]]) -> Self:
        """`numbers` holds the number of each type of each file."""
        parents = {}
        children = [0] * len(lineages)
        files = list(enumerate(zip(lineages, numbers, strict=True)))
        homes = {types[at]: file for file, (lineage, types) in files for at in lineage.top_level}
        for file, (lineage, types) in files:
            parents.update({types[at]: types[parent] for at, parent in lineage.inside.items()})
            for at, parent in lineage.outside.items():
                parents[types[at]] = parent
                if (home := homes.get(parent, file)) != file:
                    children[home] += 1
        depths = _depths(parents, dict(_ROOT_DEPTHS))
        in_order = [depths[at] for at in range(len(parents))]
        return cls(np.array(in_order, np.int64), np.array(children, np.int64))


class Lineage(Struct, frozen=True):
    """The parents of one file's types, which are numbered as in its facts."""

    top_level: tuple[int, ...]
    inside: dict[int, int]  # parents in the same file
    outside: dict[int, int]  # other parents, numbered as in the TypeIndex

    @classmethod
    def resolve(cls, scope: NameScope, facts: FileFacts) -> Self:
        numbers = {declared.name: at for at, declared in enumerate(facts.types)}
        inside, outside = {}, {}
        for at, (name, superclass) in enumerate(facts.types):
            if superclass in ("", "java.lang.Object"):
                outside[at] = _OBJECT
            elif (own := scope.own_type(superclass, name)) in numbers:
                inside[at] = numbers[own]
            else:
                parent = scope.other_type(superclass)
                unknown = _OBJECT if superclass == "Object" else _LIBRARY_CLASS
                outside[at] = unknown if parent is None else parent
        return cls(tuple(at for name, at in numbers.items() if "." not in name), inside, outside)

    def dit(self, hierarchy: Hierarchy) -> int:
        known = {
            at: 1 + (_ROOT_DEPTHS[parent] if parent < 0 else int(hierarchy.depths[parent]))
            for at, parent in self.outside.items()
        }
        depths = _depths(self.inside, known)
        return max((depths[at] for at in self.top_level), default=0)

    def own_children(self) -> int:
        top_level = set(self.top_level)
        return sum(parent in top_level for parent in self.inside.values())


def _depths(parents: dict[int, int], depths: dict[int, int]) -> dict[int, int]:
    """Complete `depths`. A cycle, which only broken code has, is cut."""
    for at in parents:
        chain = []
        while at not in depths:
            depths[at] = 0
            chain.append(at)
            at = parents[at]
        for depth, below in enumerate(reversed(chain), depths[at] + 1):
            depths[below] = depth
    return depths
