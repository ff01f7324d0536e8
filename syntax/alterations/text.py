"""A file whose syntax tree has exact byte offsets, and replacements in its text."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.snippets import Snippets, snippets_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.statements import Role, Statement


class Splice(NamedTuple):
    """The bytes from `start` up to `end` give way to `text`."""

    start: int
    end: int
    text: bytes


class Code(Struct, frozen=True, dict=True):
    """Offsets count from the end of the byte order mark, if the file has one."""

    path: str
    stored: bytes

    @cached_property
    def text(self) -> bytes:
        return self.stored.removeprefix(BOM_UTF8)

    @cached_property
    def source(self) -> SourceFile:
        """Each byte that is not UTF-8 is parsed as a question mark."""
        readable = self.text.decode(errors="surrogateescape").encode(errors="replace")
        return SourceFile.of(_parsed_as_written(language_of(self.path)), readable)

    @property
    def snippets(self) -> Snippets:
        return snippets_of(self.path)

    def text_of(self, node: Node) -> bytes:
        return self.text[node.start_byte : node.end_byte]

    def span_of(self, first: int, last: int) -> tuple[int, int]:
        """The offsets of these lines, with the last one's line end."""
        sizes = [len(line) + 1 for line in self.source.lines]
        return sum(sizes[: first - 1]), sum(sizes[:last])

    def indent_at(self, offset: int) -> bytes:
        line = self.text[self.text.rfind(b"\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip())]

    def excerpt(self, start: int, end: int, indent: bytes) -> bytes:
        """This text, for a line with the given indent. Lines within a string stay as they are."""
        own, offset = self.indent_at(start), start
        lines: list[bytes] = []
        for line in self.text[start:end].split(b"\n"):
            is_moved = lines and line.startswith(own) and not self._is_in_string(offset)
            lines.append(indent + line[len(own) :] if is_moved else line)
            offset += len(line) + 1
        return b"\n".join(lines)

    def with_splices(self, splices: Sequence[Splice]) -> bytes | None:
        """The altered file. None if the splices overlap, change nothing or break the syntax."""
        parts, done = [self.stored[: len(self.stored) - len(self.text)]], 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            if start < done:
                return None
            parts += [self.text[done:start], text]
            done = end
        altered = Code(self.path, b"".join([*parts, self.text[done:]]))
        is_broken = altered._has_error and not self._has_error
        return None if is_broken or altered._filled_lines == self._filled_lines else altered.stored

    @property
    def _filled_lines(self) -> list[bytes]:
        return [line.rstrip() for line in self.text.split(b"\n") if line.strip()]

    @property
    def _has_error(self) -> bool:
        return self.source.tree.root_node.has_error

    def _is_in_string(self, offset: int) -> bool:
        node = self.source.tree.root_node.descendant_for_byte_range(offset - 1, offset)
        while node and node.type not in self.source.language.vocabulary.literals:
            node = node.parent
        return node is not None


def extent(statement: Statement) -> tuple[int, int]:
    """The offsets of the whole statement. In some grammars, an `else` is only that word."""
    node = statement.node
    last = (node.next_named_sibling if node.type == "else" else None) or node
    return node.start_byte, last.end_byte


def is_alternative(statement: Statement) -> bool:
    is_clause = statement.role in (Role.ELSE, Role.CATCH, Role.FINALLY)
    return is_clause or statement.words[:1] == (b"elif",)


def with_condition(code: Code, branch: Statement, pattern: bytes) -> list[Splice]:
    """Puts the condition of an `if` into the pattern. There is no splice if it binds a name."""
    condition = branch.node.child_by_field_name("condition")
    if condition is None or b"let" in branch.words[1:2]:
        return []
    text = pattern % code.text_of(condition)
    is_bracketed = condition.type in ("parenthesized_expression", "condition_clause")
    return [
        Splice(condition.start_byte, condition.end_byte, b"(%b)" % text if is_bracketed else text)
    ]


@cache
def _parsed_as_written(language: Language) -> Language:
    """For scoring, the text is recoded before it is parsed, which can shift its offsets."""
    return replace(language, parsable=lambda text: text)
