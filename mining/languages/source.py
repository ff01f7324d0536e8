"""One version of one file, read and parsed when first needed and then only once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from faultcast.mining.languages.facts import FileFacts
from faultcast.mining.languages.interface import Language

if TYPE_CHECKING:
    from tree_sitter import Query, QueryCursor, Tree

_WORD_PREFIXES = {"call": ".", "keyword": "", "variable": "var ", "parameter": "arg "}


@dataclass(frozen=True, slots=True)
class Tokens:
    """Words in source order, each with its 1-based line."""

    words: tuple[str, ...]
    lines: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Function:
    """A function, method or constructor, from its first annotation or modifier to its last line."""

    name: str
    start: int  # lines count from 1 and end at "\n", as in git
    end: int


@dataclass(frozen=True)
class SourceFile:
    language: Language
    read: Callable[[], bytes]

    @staticmethod
    def of(language: Language, text: bytes) -> "SourceFile":
        return SourceFile(language, lambda: text)

    @cached_property
    def text(self) -> bytes:
        return self.read()

    @cached_property
    def tree(self) -> "Tree":
        return self.language.parse(self.text)

    @cached_property
    def functions(self) -> list[Function]:
        """In the order in which they start, so a function precedes those inside it."""
        matches = [found for _, found in self._cursor("functions").matches(self.tree.root_node)]
        named = [(found["function"][0], found["name"][0].text) for found in matches]
        return [
            Function(name.decode(errors="replace"), node.start_point[0] + 1, node.end_point[0] + 1)
            for node, name in sorted(named, key=lambda pair: pair[0].start_byte)
            if name
        ]

    @property
    def facts(self) -> FileFacts:
        return self.language.read_facts(self.text)

    def tokens(self) -> Tokens:
        """What Ada4DP reads: invocations, declarations and control flow.

        `if (s.isEmpty()) throw new Oops();` gives `if`, `.isEmpty`, `throw`, `new Oops`.
        """
        found: list[tuple[int, str, int]] = []
        # Training reads thousands of files for their tokens alone, and must not keep their trees.
        tree = vars(self).get("tree") or self.language.parse(self.read())
        for kind, nodes in self._cursor("words").captures(tree.root_node).items():
            prefix = _WORD_PREFIXES.get(kind, f"{kind} ")
            found += [
                (node.start_byte, prefix + text.decode(errors="replace"), node.start_point[0] + 1)
                for node in nodes
                if (text := node.text)  # the parser mends a syntax error with empty nodes
            ]
        found.sort()
        return Tokens(tuple(word for _, word, _ in found), tuple(line for _, _, line in found))

    def _cursor(self, query: str) -> "QueryCursor":
        from tree_sitter import QueryCursor

        return QueryCursor(_query(self.language, query))


@cache
def _query(language: Language, name: str) -> "Query":
    from tree_sitter import Query

    return Query(language.loaded_grammar, (language.queries / f"{name}.scm").read_text("utf-8"))
