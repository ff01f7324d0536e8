"""Finds the statements that a grammar cannot read, and hides as little of each as will do.

A grammar's own recovery from an error may swallow a whole function or class. So each statement
near an error is parsed alone, inside the headers of the blocks around it. If that fails, one part
of it after another is masked, until it parses. The last resort is to mask all of it.
"""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, islice
from time import thread_time
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, field

from faultcast.syntax.languages.masking import NAME, Mask, apply_masks

if TYPE_CHECKING:
    from tree_sitter import Node

_SECONDS = 1.0  # of CPU time for one file; what is not mended by then stays an error
_MAX_NESTING = 40
_MAX_TRIES = 24  # of each kind of mask, in one statement
_OPENER = re.compile(rb"[(\[{]")
_WORD = re.compile(rb"(?<![\w.])[A-Za-z_]\w*+")
_MACRO_NAME = re.compile(rb"_*[A-Z]{2}\w*|__\w+|_[A-Z]\w+")
_BEFORE_ARGUMENTS = re.compile(rb"[ \t]*+\(")
_ITEM = re.compile(rb"[^\s,()](?:[^\n,()]{0,200}[^\s,()])?")
_NOT_AT_LINE_START = (
    rb"(?!\s*+(?:[-+|&?:=.,;{>]|(?:else|catch|finally|where|get|set|by|constructor)\b"
    rb"|while\b[^\n{]*;))"
)
# Where a statement may end. Without semicolons, that is at any line end that nothing leads over.
_END_WITH_SEMICOLONS = re.compile(
    rb"[(\[{]|(?<=[;}])[ \t\r]*+\n(?!\s*+(?:[=.,;]|(?:else|catch|finally)\b|while\b[^\n{]*;))"
)
_END_WITHOUT_SEMICOLONS = re.compile(
    rb"[(\[{]|(?<=[^\s,=+*/&|:.<-])(?<![-=]>)(?<!\belse)[ \t\r]*+\n" + _NOT_AT_LINE_START
)


class ByteRange(NamedTuple):
    start: int
    end: int


class _Context(NamedTuple):
    """The text around a block's statements, without any other statement."""

    before: bytes
    after: bytes


class Recovery(Struct):
    text: bytes  # as the grammar saw it, but without preprocessor lines
    code: bytes  # the same without comments and literals
    closer_of: dict[int, int]
    root: "Node"  # of the tree with errors
    parses: Callable[[bytes], bool]
    needs_semicolons: bool
    masks: list[Mask] = field(default_factory=list)
    unread: list[ByteRange] = field(default_factory=list)  # the statements that failed, in order
    _deadline: float = field(default_factory=lambda: thread_time() + _SECONDS)

    def run(self) -> None:
        self._mend_block(ByteRange(0, len(self.text)), _Context(b"", b"\n"), 0)

    def _mend_block(self, block: ByteRange, context: _Context, depth: int) -> None:
        for statement in self._statements(block):
            if thread_time() > self._deadline or depth > _MAX_NESTING:
                return
            node = self.root.descendant_for_byte_range(*statement)
            if (node is None or node.has_error) and not self._parses_in(
                context, self.text[statement.start : statement.end]
            ):
                self._mend_statement(statement, context, depth)

    def _mend_statement(self, statement: ByteRange, context: _Context, depth: int) -> None:
        blocks = list(self._blocks(statement))
        masks: list[Mask] = []
        if not self._parses_in(context, b"\n".join(self._outline(statement, blocks, masks))):
            self.unread.append(statement)
            for masks in self._candidates(statement, blocks):
                if thread_time() > self._deadline:
                    return
                if self._parses_in(context, b"\n".join(self._outline(statement, blocks, masks))):
                    break
            else:
                masks = [Mask(*statement)]
            self.masks += masks
        outline = self._outline(statement, blocks, masks)
        for number, block in enumerate(blocks, 1):
            if not any(mask.start <= block.start < mask.end for mask in masks):
                before = context.before + b"\n".join(outline[:number]) + b"\n"
                after = b"\n" + b"\n".join(outline[number:]) + context.after
                self._mend_block(block, _Context(before, after), depth + 1)
            if thread_time() > self._deadline:
                return

    def _parses_in(self, context: _Context, text: bytes) -> bool:
        if self.parses(context.before + text + context.after):
            return True
        # A C++ function that holds only an empty block is taken for a variable and its value.
        return text.lstrip()[:1] == b"{" and self.parses(
            b"%b;%b%b" % (context.before, text, context.after)
        )

    def _statements(self, block: ByteRange) -> Iterator[ByteRange]:
        boundary = _END_WITH_SEMICOLONS if self.needs_semicolons else _END_WITHOUT_SEMICOLONS
        start = place = block.start
        while start < block.end:
            found = boundary.search(self.code, place, block.end)
            if found and found.start() in self.closer_of:
                place = self.closer_of[found.start()]
                continue
            place = found.end() if found else block.end
            code = self.code[start:place]
            if code.strip():
                yield ByteRange(place - len(code.lstrip()), start + len(code.rstrip()))
            start = place

    def _blocks(self, statement: ByteRange) -> Iterator[ByteRange]:
        """What stands inside each of the statement's outermost braces."""
        place = statement.start
        while (brace := self.code.find(b"{", place, statement.end)) >= 0:
            place = self.closer_of[brace]
            yield ByteRange(brace + 1, place)

    def _outline(
        self, statement: ByteRange, blocks: list[ByteRange], masks: list[Mask]
    ) -> list[bytes]:
        """The masked text before, between and after the blocks."""
        edges = [statement.start, *(edge for block in blocks for edge in block), statement.end]
        return [
            apply_masks(
                self.text[start:end],
                [
                    Mask(max(0, mask.start - start), mask.end - start, mask.filler)
                    for mask in masks
                    if mask.start < end and mask.end > start
                ],
            )
            for start, end in zip(edges[::2], edges[1::2], strict=True)
        ]

    def _candidates(self, statement: ByteRange, blocks: list[ByteRange]) -> Iterator[list[Mask]]:
        """Ways to mask the statement. Those that hide least, and keep its name, come first."""
        edges = [statement.start, *(edge for block in blocks for edge in block), statement.end]
        parts = list(zip(edges[::2], edges[1::2], strict=True))
        words = [word for part in parts for word in _WORD.finditer(self.code, *part)]
        macros = [word for word in words if _MACRO_NAME.fullmatch(word[0])]
        plain_macros, plain_words = (
            [Mask(*word.span()) for word in some if not self._has_arguments(word)]
            for some in (macros, words)
        )
        called_macros = [self._with_arguments(word) for word in macros if self._has_arguments(word)]
        insides = [
            ByteRange(opener.end(), self.closer_of[opener.start()])
            for part in parts
            for opener in _OPENER.finditer(self.code, *part)
            if opener[0] != b"{"
        ]
        lists = [mask for inside in insides for mask in self._items(inside)]
        emptied = [Mask(*inside) for inside in insides]
        macro_names = [Mask(*word.span()) for word in macros if self._has_arguments(word)]
        for masks in (plain_macros, called_macros[::-1], macro_names, plain_words, lists):
            yield from ([mask] for mask in masks[:_MAX_TRIES])
        all_macros = plain_macros + called_macros
        yield from map(list, islice(combinations(all_macros, 2), _MAX_TRIES))
        yield from ([mask] for mask in emptied[:_MAX_TRIES])
        yield from (all_macros, lists, emptied)
        yield from ([*emptied, mask] for mask in all_macros[:_MAX_TRIES])
        yield from ([self._with_arguments(word)] for word in words[:1])
        if blocks:
            yield [Mask(statement.start, blocks[0].start - 1)]

    def _has_arguments(self, word: re.Match[bytes]) -> bool:
        return _BEFORE_ARGUMENTS.match(self.code, word.end()) is not None

    def _with_arguments(self, word: re.Match[bytes]) -> Mask:
        bracket = _BEFORE_ARGUMENTS.match(self.code, word.end())
        return Mask(word.start(), self.closer_of[bracket.end() - 1] + 1 if bracket else word.end())

    def _items(self, inside: ByteRange) -> Iterator[Mask]:
        """Each argument or parameter that stands on one line, masked as a name."""
        for item in _ITEM.finditer(self.code, *inside):
            yield Mask(*item.span(), NAME)
