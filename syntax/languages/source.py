"""One version of one file, read and parsed when first needed and then only once."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from time import thread_time
from typing import TYPE_CHECKING, overload

from msgspec import Struct, field

from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.parsing import ParsingBudget

if TYPE_CHECKING:
    from tree_sitter import Query, Tree

    from faultcast.syntax.languages.reading import Reading

_SHARED_BYTES = 150_000  # the tree of a larger file is not kept for others to use
_WORD_PREFIXES = {"call": ".", "keyword": "", "variable": "var ", "parameter": "arg "}


class Tokens(Struct, frozen=True):
    """Words in source order, each with its 1-based line."""

    words: tuple[str, ...]
    lines: tuple[int, ...]


class SourceFile(Struct, eq=False, dict=True):
    language: Language
    read: Callable[[], bytes]
    budget: ParsingBudget = field(default_factory=ParsingBudget)  # files may share one
    _seconds: float = 0.0  # that parsing took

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
    def lexed(self) -> Lexed:
        return self.language.lexer.lex(self.text + b"\n")

    @cached_property
    def reading(self) -> "Reading":
        budget, started = self.budget, thread_time()
        text = b"" if budget.is_spent else self.text
        reading = (_recent_reading if len(text) < _SHARED_BYTES else Language.read)(
            self.language, text
        )
        self._seconds = thread_time() - started
        budget.seconds -= self._seconds
        budget.nodes -= reading.tree.root_node.descendant_count
        return reading

    @property
    def tree(self) -> "Tree":
        return self.reading.tree

    def drop_tree(self) -> None:
        """Frees the syntax tree and its part of the budget. It is parsed again if it is needed."""
        if reading := vars(self).pop("reading", None):
            self.budget.seconds += self._seconds
            self.budget.nodes += reading.tree.root_node.descendant_count

    @cached_property
    def masked_lines(self) -> frozenset[int]:
        """The lines, from 1, with text that was hidden from the grammar and so is in no leaf."""
        text, lines = self.reading.text, set[int]()
        line, counted = 1, 0
        for start, end, _ in sorted(self.reading.hidden):
            line, counted = line + text.count(b"\n", counted, start), start
            lines.update(range(line, line + text[start:end].rstrip().count(b"\n") + 1))
        return frozenset(lines)

    @cached_property
    def first_error_line(self) -> int | None:
        """The line, from 1, of the first sure syntax error. What a grammar only lacks is none."""
        text, mistake = self.reading.text, self.reading.mistake
        if self.is_cut_off:
            return None
        line = None if mistake is None else text.count(b"\n", 0, mistake) + 1
        correct = self.language.gaps.error_line
        return correct(self.text, line) if correct else line

    @cached_property
    def is_parsed_whole(self) -> bool:
        """Whether the tree stands for all of the text, with no error and nothing past a limit."""
        reading, root = self.reading, self.tree.root_node
        if self.is_cut_off or root.has_error:
            return False
        if reading.text == self.text:
            return True
        parsed, own = self.language.lexer.lex(reading.text + b"\n"), self.lexed
        return parsed.keys == own.keys and parsed.imports == own.imports

    @property
    def is_cut_off(self) -> bool:
        """Whether a limit on size, depth or time keeps the end of the file out of the tree."""
        reading = self.reading
        return reading.is_cut_off or reading.text.count(b"\n") < self.text.count(b"\n")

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
        tree = self.tree if "reading" in vars(self) else self.language.parse(self.read())
        for kind, nodes in QueryCursor(_words(self.language)).captures(tree.root_node).items():
            prefix = _WORD_PREFIXES.get(kind, f"{kind} ")
            found += [
                (node.start_byte, prefix + text.decode(errors="replace"), node.start_point[0] + 1)
                for node in nodes
                if (text := node.text)  # the parser mends a syntax error with empty nodes
            ]
        found.sort()
        return Tokens(tuple(word for _, word, _ in found), tuple(line for _, _, line in found))


# The stages of one change, and successive changes, ask for the same versions of a file.
_recent_reading = lru_cache(maxsize=24)(Language.read)


@cache
def _words(language: Language) -> "Query":
    from tree_sitter import Query

    return Query(language.loaded_grammar, language.words.read_text("utf-8"))


class LazyTokens(Sequence[Tokens]):
    """The tokens of many files, each read only if it is asked for."""

    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.sources = sources

    def __len__(self) -> int:
        return len(self.sources)

    @overload
    def __getitem__(self, at: int) -> Tokens: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Tokens]: ...
    def __getitem__(self, at: int | slice) -> Tokens | Sequence[Tokens]:
        return LazyTokens(self.sources[at]) if isinstance(at, slice) else self.sources[at].tokens()
