"""Parses a file as far as its grammar allows, with what the grammar lacks masked."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from faultcast.syntax.languages.masking import (
    BLANK,
    Mask,
    apply_masks,
    bare_code,
    match_brackets,
)
from faultcast.syntax.languages.parsing import parse
from faultcast.syntax.languages.preprocessor import DIRECTIVE
from faultcast.syntax.languages.recovery import ByteRange, Recovery

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

    from faultcast.syntax.languages.interface import Language


class Reading(Struct, frozen=True, dict=True):
    text: bytes  # what the tree's byte offsets refer to: UTF-8, and cut off at any limit
    tree: "Tree"  # its nodes give the text as it was before masking
    hidden: list[Mask]  # text that lies in no leaf of the tree
    mistake: int | None = None  # the offset of the first sure syntax error

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether the tree ends before the text does."""
        end = self.tree.root_node.end_byte
        return bool(self.text[end:].strip() and apply_masks(self.text, self.hidden)[end:].strip())


def read(language: "Language", text: bytes) -> Reading:
    reading, find_mistake = _read_with_masks(language, text), language.gaps.accepted_mistake
    if reading.mistake is None and find_mistake:
        return replace(reading, mistake=find_mistake(text, reading.tree.root_node))
    return reading


def _read_with_masks(language: "Language", text: bytes) -> Reading:
    gaps, grammar = language.gaps, language.loaded_grammar
    masks = gaps.masks(text, bare_code(language.lexer, text)) if gaps.masks else []
    masked = apply_masks(text, masks)
    tree = parse(grammar, masked, shown=text)
    if tree.root_node.has_error and gaps.masks_after_error:
        more = gaps.masks_after_error(masked, lambda other: parse(grammar, other).root_node)
        if more:
            masks, masked = masks + more, apply_masks(masked, more)
            tree = parse(grammar, masked, shown=text)
    reading = Reading(text, tree, _hidden(masks))
    if reading.is_cut_off or not tree.root_node.has_error:
        return reading
    error = _first_error(tree.root_node)
    if not gaps.has_braces:
        return replace(reading, mistake=error)

    code = bare_code(language.lexer, masked)
    if gaps.has_preprocessor:
        directives = [Mask(*line.span()) for line in DIRECTIVE.finditer(code)]
        masked, code = apply_masks(masked, directives), apply_masks(code, directives)
    closer_of, unmatched = match_brackets(code)
    if unmatched is not None:
        return replace(reading, mistake=unmatched)

    def parses(part: bytes) -> bool:
        root = parse(grammar, part).root_node
        return not root.has_error and root.end_byte > 0

    recovery = Recovery(masked, code, closer_of, tree.root_node, parses, gaps.needs_semicolons)
    recovery.run()
    mistake = _first_mistake(gaps.mistakes, code, recovery.unread) if gaps.mistakes else error
    if recovery.masks:
        masks += recovery.masks
        tree = parse(grammar, apply_masks(text, masks), shown=text)
    return Reading(text, tree, _hidden(masks), mistake)


def _hidden(masks: list[Mask]) -> list[Mask]:
    return [mask for mask in masks if mask.filler == BLANK and mask.start < mask.end]


def _first_error(node: "Node") -> int:
    """An error node may span a whole class, so the innermost one tells the place best."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_byte


def _first_mistake(pattern: bytes, code: bytes, statements: list[ByteRange]) -> int | None:
    mistake = re.compile(pattern, re.MULTILINE)
    for start, end in sorted(statements):
        line_start = code.rfind(b"\n", 0, start) + 1
        if (found := mistake.search(code, line_start, end + 200)) and found.start() < end:
            return found.start()
    return None
