"""Lists a file's functions, with a measure of the logic in each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import (
    first_line,
    function_name,
    last_line,
    lines_of,
    owner_of,
    text_of,
)

_LONG_FUNCTION = 80  # lines; the named functions inside a longer one are listed apart
_DECISION = re.compile(
    rb"\b(?:if|elif|for|foreach|while|loop|case|when|match|catch|except|and|or)\b|&&|\|\||\s\?\s"
)
_CALL = re.compile(rb"[\w>!]\(")


class FunctionOutline(NamedTuple):
    name: str
    owner: str  # the nearest type, namespace or function around it
    start: int
    end: int
    decisions: int  # branches, loops and the parts of conditions
    calls: int


def outline(source: SourceFile) -> list[FunctionOutline]:
    """In the order of their starts. A function's counts leave out those that are listed apart."""
    vocabulary, lexer = source.language.vocabulary, source.language.lexer
    nodes = sorted(_functions(source), key=lambda found: found[0].start_byte)
    if not nodes:
        return []
    bare = lexer.literal_or_comment.sub(lambda found: b"\n" * found[0].count(b"\n"), source.text)
    lines, found = bare.split(b"\n"), []
    for node, name in reversed(nodes):
        start, end = lines_of(node, vocabulary)
        code = b"\n".join(own := lines[first_line(name) - 1 : end])
        lines[first_line(name) - 1 : end] = [b""] * len(own)
        names = (text_of(name), owner_of(node).rpartition(b".")[2])
        spelled, owner = map(_spelled, names)
        decisions, calls = len(_DECISION.findall(code)), len(_CALL.findall(code)) - 1
        found.append(FunctionOutline(spelled, owner, start, end, decisions, max(0, calls)))
    return found[::-1]


def _spelled(name: bytes) -> str:
    """A string can name a method too, and so can hold a secret."""
    text = b" ".join(name.split()).decode(errors="replace")
    return text if text.isidentifier() else masked(text)


def _functions(source: SourceFile) -> Iterator[tuple[Node, Node]]:
    """Each function with the node of its name."""
    vocabulary = source.language.vocabulary
    pending = source.tree.root_node.named_children
    while pending:
        node = pending.pop()
        length = last_line(node) - first_line(node)
        if name := function_name(node, vocabulary):
            yield node, name
            if length < _LONG_FUNCTION:
                continue
        if length and node.type not in vocabulary.inert:
            pending += node.named_children
