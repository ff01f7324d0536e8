"""All that the metrics need from one file. docs/metrics.md defines the counts."""

import json
from dataclasses import dataclass, fields
from typing import NamedTuple, Self


class DeclaredType(NamedTuple):
    name: str  # without the package: "Outer.Inner"
    superclass: str  # as written, or empty


@dataclass(frozen=True, slots=True)
class FileFacts:
    """One file's own counts, the types that it declares and the names that it uses."""

    loc: int
    wmc: int
    rfc: int
    lcom: int
    package: str
    types: tuple[DeclaredType, ...]
    imports: tuple[str, ...]  # those in use, and those that end in ".*"
    names: tuple[str, ...]  # simple names that may be types
    qualified: tuple[str, ...]  # dotted names that may start with a package

    def to_json(self) -> str:
        values = [getattr(self, field.name) for field in fields(self)]
        return json.dumps(values, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        loc, wmc, rfc, lcom, package, types, *names = json.loads(text)
        declared = tuple(map(DeclaredType._make, types))
        return cls(loc, wmc, rfc, lcom, package, declared, *map(tuple, names))
