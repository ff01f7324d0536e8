"""Whether two versions of a file mean the same: they differ in looks and locals' names at most.

Every byte that is no layout is compared. A comment is passed over only if the grammar and the
lexer agree on it, and text that lies between the nodes of a tree counts as it stands.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping

from msgspec import Struct, field
from msgspec.structs import replace
from tree_sitter import Node

from faultcast.syntax.languages.normal_form import Form, Part, kind_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.local_names import number_locals

_OPENERS = ("(", "[", "{", "<", ",")
_WORD = re.compile(rb"\w+")
_TOKEN = re.compile(rb"[][(){};,]|[^][(){};,\s]++")
_LAYOUT = re.compile(rb"\s*")
_COMMENT = b"\0"
_AROUND_COMMENT = re.compile(rb"(?<![ \t])[ \t]*+(?:\0[ \t]*+)++")


def mean_the_same(before: SourceFile, after: SourceFile) -> bool | None:
    """None where the grammar cannot tell."""
    if before.language is not after.language:
        return None
    if before.text == after.text:
        return True
    if compile_file := before.language.normal_form.compile:
        old, new = compile_file(before.text), compile_file(after.text)
        if old and new and (old.exact == new.exact or old.shape != new.shape):
            return old.exact == new.exact
        if (old is None) != (new is None):
            return None
    if (before.reading.mistake is None) != (after.reading.mistake is None):
        return False
    if before.is_parsed_whole and after.is_parsed_whole:
        one, other = _Version(before), _Version(after)
        try:
            is_same = _same(one.root(), other.root(), one, other, in_function=False)
        except RecursionError:
            return None
        # Even a comment can change what the grammar stumbles over, and so what is hidden from it.
        if is_same or len(before.reading.hidden) == len(after.reading.hidden):
            return is_same
        return _without_comments(before) == _without_comments(after)
    return True if _without_comments(before) == _without_comments(after) else None


class _Version(Struct, frozen=True):
    source: SourceFile
    numbers: Mapping[int, int] = field(default_factory=dict)  # of locals, by their first byte

    def root(self) -> Part:
        return self._form(self.source.tree.root_node, 0, len(self.source.reading.text))

    def resolve(self, part: Part) -> Form | bytes:
        """What a node is compared as: a token's text, or a list of parts."""
        while isinstance(part, Node):
            part = self._form(part, part.start_byte, part.end_byte)
        return part

    def _form(self, node: Node, start: int, end: int) -> Part:
        language, kind = self.source.language, node.type
        rule = language.normal_form.rules.get(kind)
        if kind in language.vocabulary.literals or not (node.child_count or node.parent is None):
            if rule:
                return rule(node, [])
            if kind == "identifier" and start in self.numbers:
                return b"\0%d" % self.numbers[start]
            return text_of(node).replace(b"\r\n", b"\n").rstrip(b"\r")
        parts = self._in_order(self._without_last_comma(node, list(self._parts(node, start, end))))
        return rule(node, parts) if rule else Form(kind, parts)

    def _parts(self, node: Node, start: int, end: int) -> Iterator[Part]:
        text, form = self.source.reading.text, self.source.language.normal_form
        optional = form.optional - {";"} if node.type in form.with_semicolons else form.optional
        last: Node | None = None
        for child in [*node.children, None]:
            between = text[start : child.start_byte if child else end].strip()
            if between and between.decode(errors="replace") not in optional:
                yield from self._hidden_tokens(between)
            if child is None:
                return
            start = child.end_byte
            if child.type.isspace() or child.type in optional or _is_comment(self.source, child):
                continue
            is_broken = last is not None and last.end_point[0] < child.start_point[0]
            if last and is_broken and form.line_break_counts(node, last, child):
                yield b"\n"
            yield (last := child)

    def _hidden_tokens(self, text: bytes) -> Iterator[bytes]:
        """Text that the grammar did not read. Its line breaks count, but its comments do not."""
        lexer = self.source.language.lexer
        if lexer.has_markup:
            yield text.replace(b"\r\n", b"\n")
            return

        def reduce(found: re.Match[bytes]) -> bytes:
            if _is_plain_comment(self.source, found):
                return b"\n" if b"\n" in found[0] else b" "
            return b'"%b"' % found[0].hex().encode()  # so that a literal's spaces count

        for line in lexer.literal_or_comment.sub(reduce, text).splitlines():
            if tokens := _TOKEN.findall(line):
                yield b" ".join(tokens)

    def _without_last_comma(self, node: Node, parts: list[Part]) -> list[Part]:
        kinds = [kind_of(part) for part in parts]
        form = self.source.language.normal_form
        last = len(parts) - 1 - (bool(kinds) and kinds[-1] in form.comma_before)
        is_spare = last > 0 and kinds[last] == "," and kinds[last - 1] not in _OPENERS
        if is_spare and (node.type not in form.tuples or kinds.count(",") > 1):
            del parts[last]
        return parts

    def _in_order(self, parts: list[Part]) -> list[Part]:
        """Sorts each run of imports. An import takes along the attributes above it."""
        language = self.source.language
        unordered, attributes = language.normal_form.unordered, language.vocabulary.annotations
        if not any(kind_of(part) in unordered for part in parts):
            return parts
        ordered: list[Part] = []
        run: list[list[Part]] = []
        item: list[Part] = []
        for part in [*parts, b""]:
            item.append(part)
            if kind_of(part) in attributes:
                continue
            words = _words_of(item)
            if kind_of(part) in unordered and not {b"macro_use", b"macro_rules"} & set(words):
                run.append(item)
            else:
                ordered += [member for each in sorted(run, key=_words_of) for member in each] + item
                run = []
            item = []
        return ordered[:-1]


def _words_of(parts: list[Part]) -> list[bytes]:
    nodes = [part for part in parts if isinstance(part, Node)]
    return sorted(word for node in nodes for word in _WORD.findall(text_of(node)[:2000]))


def _same(old: Part, new: Part, one: _Version, other: _Version, in_function: bool) -> bool:
    functions = one.source.language.vocabulary.functions
    has_new_names = bool(one.numbers or other.numbers)
    pending = [(old, new)]
    while pending:
        old, new = pending.pop()
        if isinstance(old, Node) and isinstance(new, Node) and old.type == new.type:
            if not has_new_names and text_of(old) == text_of(new):
                continue
            if not in_function and old.type in functions:
                if _same_function(old, new, one, other):
                    continue
                return False
        old, new = one.resolve(old), other.resolve(new)
        if isinstance(old, Form) and isinstance(new, Form):
            if old.kind != new.kind or len(old.parts) != len(new.parts):
                return False
            pending += zip(old.parts, new.parts, strict=True)
        elif old != new:
            return False
    return True


def _same_function(old: Node, new: Node, one: _Version, other: _Version) -> bool:
    """As it stands, or with a number in place of each local's name."""
    if _same(old, new, one, other, in_function=True):
        return True
    one = replace(one, numbers=number_locals(old, one.source))
    other = replace(other, numbers=number_locals(new, other.source))
    return bool(one.numbers) and _same(old, new, one, other, in_function=True)


def _is_comment(source: SourceFile, node: Node) -> bool:
    """Whether the grammar and the lexer both take it for a comment that no tool obeys."""
    if "comment" not in node.type:
        return False
    text, pattern = source.reading.text, source.language.lexer.literal_or_comment
    place, end = node.start_byte, node.start_byte + len(text_of(node).rstrip())
    while place < end:  # one node may hold several lines of `///`
        found = pattern.match(text, place)
        if not (found and _is_plain_comment(source, found)):
            return False
        if place + len(found[0].rstrip()) > end:
            return False
        layout = _LAYOUT.match(text, found.end())
        place = layout.end() if layout else end
    return True


def _is_plain_comment(source: SourceFile, found: re.Match[bytes]) -> bool:
    obeyed = source.language.normal_form.obeyed_comment
    is_obeyed = obeyed is not None and obeyed.match(found.string, found.start())
    return source.language.lexer.is_comment(found[0]) and not is_obeyed


def _without_comments(source: SourceFile) -> list[bytes]:
    """The lines of a file that does not parse, exactly, but for sure comments and blank lines."""

    def reduce(found: re.Match[bytes]) -> bytes:
        if _is_plain_comment(source, found) and _grammar_allows_comment(source, found):
            return _COMMENT + b"\n" * (b"\n" in found[0])
        return found[0].replace(b"\n", b"\1")  # a blank line in a string counts

    text = source.text.removeprefix(BOM_UTF8).replace(_COMMENT, b"\1")
    code = source.language.lexer.literal_or_comment.sub(reduce, text)
    lines = (_AROUND_COMMENT.sub(b" ", line).rstrip() for line in code.split(b"\n"))
    return [line for line in lines if line]


def _grammar_allows_comment(source: SourceFile, found: re.Match[bytes]) -> bool:
    """Where the grammar could not read at all, the lexer is trusted, unless there may be JSX."""
    parsed = source.reading.text[found.start() : found.end()]
    node = source.tree.root_node.descendant_for_byte_range(*found.span())
    if parsed.isspace():  # it was taken out before parsing
        return True
    if node is None or parsed != found[0]:
        return False
    is_unread = node.is_error and not source.language.lexer.has_markup
    return is_unread or _is_comment(source, node)
