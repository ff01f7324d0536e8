"""One version of one file, read and parsed when first needed and then only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, overload

from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.interface import Language

if TYPE_CHECKING:
    from tree_sitter import Query, Tree

_WORD_PREFIXES = {"call": ".", "keyword": "", "variable": "var ", "parameter": "arg "}


@dataclass(frozen=True, slots=True)
class Tokens:
    """Words in source order, each with its 1-based line."""

    words: tuple[str, ...]
    lines: tuple[int, ...]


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
    def lines(self) -> list[bytes]:
        return self.text.split(b"\n")

    @cached_property
    def tree(self) -> "Tree":
        return self.language.parse(self.text)

    @cached_property
    def is_parsed_whole(self) -> bool:
        """Whether the tree stands for all of the text, with no error and nothing past a limit."""
        root = self.tree.root_node
        if root.has_error:
            return False
        parsed, lex = (root.text or b"").strip(), self.language.lexer.lex
        return parsed == self.text.strip() or (
            b"".join(lex(parsed + b"\n").keys) == b"".join(lex(self.text.strip() + b"\n").keys)
        )

    @property
    def facts(self) -> FileFacts:
        return self.language.read_facts(self.text)

    def tokens(self) -> Tokens:
        """What Ada4DP reads: invocations, declarations and control flow.

        `if (s.isEmpty()) throw new Oops();` gives `if`, `.isEmpty`, `throw`, `new Oops`.
        """
        from tree_sitter import QueryCursor

        found: list[tuple[int, str, int]] = []
        # Training reads thousands of files for their tokens alone, and must not keep their trees.
        tree = vars(self).get("tree") or self.language.parse(self.read())
        for kind, nodes in QueryCursor(_words(self.language)).captures(tree.root_node).items():
            prefix = _WORD_PREFIXES.get(kind, f"{kind} ")
            found += [
                (node.start_byte, prefix + text.decode(errors="replace"), node.start_point[0] + 1)
                for node in nodes
                if (text := node.text)  # the parser mends a syntax error with empty nodes
            ]
        found.sort()
        return Tokens(tuple(word for _, word, _ in found), tuple(line for _, _, line in found))


@cache
def _words(language: Language) -> "Query":
    from tree_sitter import Query

    return Query(language.loaded_grammar, language.words.read_text("utf-8"))


@dataclass(frozen=True)
class LazyTokens(Sequence[Tokens]):
    """The tokens of many files, each read only if it is asked for."""

    sources: Sequence[SourceFile]

    def __len__(self) -> int:
        return len(self.sources)

    @overload
    def __getitem__(self, at: int) -> Tokens: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Tokens]: ...
    def __getitem__(self, at: int | slice) -> Tokens | Sequence[Tokens]:
        return LazyTokens(self.sources[at]) if isinstance(at, slice) else self.sources[at].tokens()
