"""Resolves the names in a file to the project's types, in the order that Java does."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from faultcast.syntax.languages.facts import FileFacts

_PLATFORM = ("java.", "javax.", "jdk.", "org.w3c.dom.", "org.xml.sax.", "org.omg.")
_MAX_NAME_PARTS = 64


def qualify(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


class TypeIndex:
    """Every type of a version, ordered by qualified name and then by path."""

    def __init__(self, names: Sequence[str], files: Sequence[int], paths: Sequence[str]) -> None:
        self.names, self.files, self.paths = names, files, paths
        self._last = dict(zip(names, range(len(names)), strict=True))

    def find(self, name: str, path: str) -> int | None:
        """The type of this name. Where several modules have one, the nearest to `path`."""
        last = self._last.get(name)
        if not last or self.names[last - 1] != name:
            return last
        first = bisect_left(self.names, name)
        after = bisect_right(self.files, path, first, last, key=self.paths.__getitem__)
        return max(
            (max(first, after - 1), after),
            key=lambda at: _shared_folders(path, self.paths[self.files[at]]),
        )

    def find_owner(self, name: str, path: str) -> int | None:
        """The innermost type that a dotted name starts with."""
        if name.count(".") < _MAX_NAME_PARTS:
            while "." in name:
                if name in self._last:
                    return self.find(name, path)
                name = name.rpartition(".")[0]
        return None

    def is_member(self, name: str) -> bool:
        """Whether a dotted name is a field or a method of one of the types."""
        return name not in self._last and name.rpartition(".")[0] in self._last

    def known(self, prefix: str, names: set[str]) -> list[str]:
        return [name for name in names if prefix + name in self._last]


class NameScope:
    """The types that one file can name."""

    def __init__(self, index: TypeIndex, path: str, facts: FileFacts) -> None:
        self._index, self._path, self._facts = index, path, facts
        self._declared = {declared.name for declared in facts.types}
        self._imported = {
            name.rpartition(".")[2]: name for name in facts.imports if not index.is_member(name)
        }
        self._imported.pop("*", None)
        wildcards = (name[:-1] for name in facts.imports if name.endswith("*"))
        self._prefixes = [qualify(facts.package, ""), *wildcards]

    def dependencies(self) -> tuple[set[int], int]:
        """The files whose types this one names, and how many library types it imports by name."""
        index, path = self._index, self._path
        found = [index.find_owner(name, path) for name in self._facts.qualified]
        libraries = set()
        for name in self._facts.imports:
            owner = index.find_owner(name, path)
            found.append(owner)
            if owner is None and not name.startswith(_PLATFORM):
                libraries.add(_outermost_type(name))
        unresolved = set(self._facts.names).difference(self._imported)
        for prefix in self._prefixes:
            known = index.known(prefix, unresolved)
            found += (index.find(prefix + name, path) for name in known)
            unresolved.difference_update(known)
        return {index.files[at] for at in found if at is not None}, len(libraries - {""})

    def own_type(self, written: str, inside: str) -> str | None:
        """The type of this file that a name in the header of the type `inside` means, if any."""
        head = written.partition(".")[0]
        while inside:
            inside = inside.rpartition(".")[0]
            if qualify(inside, head) in self._declared:
                return qualify(inside, written)
        return None

    def other_type(self, written: str) -> int | None:
        """The type that a name means, given that it is not one of this file's."""
        head, dot, rest = written.partition(".")
        if head in self._imported:
            return self._index.find(self._imported[head] + dot + rest, self._path)
        for prefix in (*self._prefixes, "") if dot else self._prefixes:
            if (found := self._index.find(prefix + written, self._path)) is not None:
                return found
        return None


def _shared_folders(path: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, path.split("/"), other.split("/"))))


def _outermost_type(name: str) -> str:
    """`a.b.C` for `a.b.C.member`, going by the capital letter. Empty for a package."""
    parts = name.split(".")
    for count, part in enumerate(parts, 1):
        if part[:1].isupper():
            return ".".join(parts[:count])
    return ""
