"""Tells which function, field or statement of one version is which in another.

A declaration is known by its owner, its name, its parameters and the likeness of its code. Any of
them may change as long as the others agree, so the identity lasts through renames and moves.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import (
    declared_function,
    first_line,
    function_name,
    is_statement,
    last_line,
    lines_of,
    name_node,
    node_at,
    owner_of,
    text_of,
)

MIN_LIKENESS = 0.5  # of two declarations that have nothing but their code in common
_SAME_NAME, _SAME_PLACE, _SAME_PARAMETERS = 0.2, 0.3, 0.2  # what each adds to the likeness
_CERTAIN = 1.1  # a kinship at which no other declaration is asked whether it fits better
_MAX_CANDIDATES = 5
_CHANCE = 4  # word pairs that count against every likeness, since short code is alike by chance
_MARKS, _CONTEXT = 5, 40  # lines; bytes
_ANNOTATION = re.compile(rb"\s*(?:[@\[)]|#\[)")  # how the last line of one starts
_WORD = re.compile(rb"[\w\x80-\xff]+")
_STATEMENT_NAME = re.compile(rb"(\w+)\s*(?:[=(:;,{]|$)")

Fingerprint = frozenset[tuple[bytes, bytes]]


def fingerprint(code: bytes, name: bytes) -> Fingerprint:
    """Each two words in a row that follow a declaration's name. Layout does not count."""
    words = _WORD.findall(code)
    after = words[words.index(name) + 1 :] if name in words else words
    return frozenset(pairwise([b"", *after]))


def likeness(one: Fingerprint, other: Fingerprint) -> float:
    """From 0, for code with nothing in common, towards 1."""
    return 2 * len(one & other) / (len(one) + len(other) + _CHANCE)


class MemberText(Struct, frozen=True, dict=True):
    """A function, a field or a statement outside functions, in one version of a file."""

    language: Language
    owner: bytes
    name: bytes
    is_function: bool
    start: int
    text: bytes  # its whole lines, as they stand in the file

    @property
    def end(self) -> int:
        return self.start + self.text.count(b"\n")

    @cached_property
    def lexed(self) -> Lexed:
        return self.language.lexer.lex(self.text + b"\n")

    @cached_property
    def header(self) -> bytes:
        """Its text from the name to the end of the parameters."""
        return b"".join(self.text[self.text.find(self.name) :].partition(b")")[:2])

    @cached_property
    def parameters(self) -> list[bytes]:
        return _WORD.findall(self.lexed.code.partition(self.name + b"(")[2].partition(b")")[0])

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint(self.lexed.code, self.name)

    @cached_property
    def marks(self) -> list[bytes]:
        """Its longest lines after the name. A version of it is likely to hold one of them."""
        lines = self.text.partition(self.name or b"\n")[2].split(b"\n")
        return sorted(filter(_WORD.search, map(bytes.strip, lines)), key=len)[-_MARKS:]

    def keys_indented_like(self, other: "MemberText") -> list[bytes]:
        """The keys of its lines of code. Where indentation is code, they get that of `other`."""
        (base, step), (new_base, new_step) = self._indentation, other._indentation
        keys = []
        for key, is_continued in zip(self.lexed.keys, [0, *self.lexed.states], strict=False):
            if code := key.lstrip(b"\t"):
                depth = new_base + (len(key) - len(code) - base) * new_step // step
                keys.append(code if is_continued else b"\t" * depth + code)
        return keys

    @cached_property
    def _indentation(self) -> tuple[int, int]:
        """The depth of its first line, and of one level more."""
        depths = [len(key) - len(key.lstrip(b"\t")) for key in self.lexed.keys if key] or [0]
        return depths[0], min(
            (depth - depths[0] for depth in depths if depth > depths[0]), default=1
        )

    def kinship(self, other: "MemberText") -> float:
        """From `MIN_LIKENESS` on, the two may be versions of one declaration."""
        same_name = self.name == other.name
        same_place = same_name and self.owner == other.owner
        if self.is_function != other.is_function and not same_place:
            return 0.0
        return (
            likeness(self.fingerprint, other.fingerprint)
            + _SAME_NAME * same_name
            + _SAME_PLACE * same_place
            + _SAME_PARAMETERS * (same_place and self.parameters == other.parameters)
        )


def declaration_at(source: SourceFile, line: int) -> MemberText | None:
    node = node_at(source, line)
    return node and declare(source, node)


def declare(source: SourceFile, node: Node) -> MemberText:
    language = source.language
    function = function_name(node, language.vocabulary)
    if named := function or name_node(node):
        name = text_of(named)
    else:
        name = found[1] if (found := _STATEMENT_NAME.search(text_of(node))) else b""
    start, end = lines_of(node, language.vocabulary)
    text = b"\n".join(source.lines[start - 1 : end])
    return MemberText(language, owner_of(node), name, function is not None, start, text)


def find_again(declaration: MemberText, here: bytes, there: bytes) -> MemberText | None:
    """The declaration, which stands in the version `here`, as it is in the version `there`."""
    if here == there:
        return declaration
    return _find_by_text(declaration, here, there) or find_in_tree(declaration, here, there)


def find_in_tree(declaration: MemberText, here: bytes, there: bytes) -> MemberText | None:
    """The closest declaration of `there` that nothing in the version `here` is closer to.

    The declaration itself may stand in another file.
    """
    for candidate in _look_alikes(declaration, there, here):
        kinship = declaration.kinship(candidate)
        if declaration.text in here and (
            kinship > _CERTAIN
            or (candidate.name == declaration.name and candidate.header not in here)
        ):
            return candidate
        rivals = _look_alikes(candidate, here, there)
        if not rivals or candidate.kinship(rivals[0]) <= kinship:
            return candidate
    return None


def _look_alikes(wanted: MemberText, text: bytes, other: bytes) -> list[MemberText]:
    """The declarations of `text` that may be versions of `wanted`, closest first.

    Those that the `other` version holds unchanged are accounted for, and left out.
    """
    marks = [mark for mark in (wanted.name, *wanted.marks) if mark and mark in text]
    if not marks:
        return []
    source = _parsed(wanted.language, text)
    found = [declare(source, node) for node in _changed_nodes(source, other, marks)]
    alike = [each for each in found if wanted.kinship(each) >= MIN_LIKENESS]
    return sorted(alike, key=wanted.kinship, reverse=True)[:_MAX_CANDIDATES]


@lru_cache(maxsize=16)  # the functions of one file ask about the same versions
def _parsed(language: Language, text: bytes) -> SourceFile:
    return SourceFile.of(language, text)


def _changed_nodes(source: SourceFile, other: bytes, marks: list[bytes]) -> Iterator[Node]:
    """The declarations that hold a mark, and differ in `other` or stand beside a difference."""
    vocabulary = source.language.vocabulary
    pending = [(node, False) for node in source.tree.root_node.named_children]
    while pending:
        node, in_function = pending.pop()
        is_function = node.type in vocabulary.functions and bool(function_name(node, vocabulary))
        has_mark = is_function or any(map(text_of(node).__contains__, marks))
        if not has_mark or (node.is_extra and not node.is_error):
            continue
        is_member = not in_function and is_statement(node, vocabulary)
        if is_member or is_function:
            start, end = lines_of(node, vocabulary)
            # The lines around it show whether it gained an annotation or a last statement.
            lines = b"\n%b\n" % b"\n".join(source.lines[max(0, start - 2) : end + 3])
            if not any(map(lines.__contains__, marks)) or lines in other:
                continue
            if is_function or not declared_function(node, vocabulary):
                yield node
        if not in_function or first_line(node) < last_line(node):
            pending += [(child, in_function or is_function) for child in node.named_children]


def _find_by_text(declaration: MemberText, here: bytes, there: bytes) -> MemberText | None:
    """Spares the parser where the text is unchanged, or changed only in the indented body."""
    text = declaration.text
    body = _body_pattern(text[: len(text) - len(text.lstrip())])
    header, *rest = body.split(text)
    start = _same_place(text, declaration.start, here, there)
    if start is None and (start := _same_place(header, declaration.start, here, there)) is None:
        return None
    end = start + len(header)
    for part in rest:
        if not (inside := body.match(there, end)) or not there.startswith(part, inside.end()):
            return None
        end = inside.end() + len(part)
    found = there[start:end]
    is_whole = there[start - 1 : start] in b"\n" and there[end : end + 1] in b"\n"
    if not is_whole or body.match(there, end):
        return None
    line_above = there[there.rfind(b"\n", 0, max(0, start - 1)) + 1 : start]
    if _ANNOTATION.match(line_above) and line_above + header not in here:
        return None
    if found != text:
        # With no closing bracket, only the unchanged code that follows shows where the body ends.
        ends_right = rest[-1] or there[end : end + _CONTEXT] in here
        if not ends_right or not any(mark in found[len(header) :] for mark in declaration.marks):
            return None
    return replace(declaration, start=there.count(b"\n", 0, start) + 1, text=found)


def _same_place(anchor: bytes, line: int, here: bytes, there: bytes) -> int | None:
    """Where the text at this line of `here` stands in `there`, if both hold it equally often."""
    count = there.count(anchor)
    if not count or count != here.count(anchor):
        return None
    place = len(there)
    for _ in range(here.split(b"\n", line - 1)[-1].count(anchor) if count > 1 else 1):
        place = there.rindex(anchor, 0, place)
    return place


@cache
def _body_pattern(indent: bytes) -> re.Pattern[bytes]:
    """Matches a run of lines that are indented more deeply, with the blank lines among them."""
    return re.compile(rb"(?:\n(?:[ \t\r]*+\n)*+%b[ \t][^\n]*+)++" % re.escape(indent))
