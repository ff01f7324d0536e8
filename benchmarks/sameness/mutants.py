"""Small edits that look like a formatter's work. Some of them change what the code means."""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from tree_sitter import Node

from faultcast.syntax.languages.source import SourceFile

Edit = Callable[[bytes, Node], bytes | None]  # None where the edit does not apply to the node


class Mutant(NamedTuple):
    kind: str
    text: bytes


def _before(inserted: bytes) -> Edit:
    return lambda text, node: text[: node.start_byte] + inserted + text[node.start_byte :]


def _after(inserted: bytes) -> Edit:
    return lambda text, node: text[: node.end_byte] + inserted + text[node.end_byte :]


def _replaced(text: bytes, node: Node, new: bytes) -> bytes:
    return text[: node.start_byte] + new + text[node.end_byte :]


def _joined(gap: bytes) -> Edit:
    return lambda text, node: text[: node.start_byte].rstrip() + gap + text[node.start_byte :]


def _without_separator(text: bytes, node: Node) -> bytes | None:
    return _replaced(text, node, b"") if node.type in (",", ";") else None


def _without_brackets(text: bytes, node: Node) -> bytes | None:
    own = node.text or b""
    return _replaced(text, node, own[1:-1]) if own[:1] + own[-1:] in (b"()", b"{}") else None


def _in_parentheses(text: bytes, node: Node) -> bytes | None:
    return _replaced(text, node, b"(%b)" % node.text) if node.is_named else None


def _with_other_quotes(text: bytes, node: Node) -> bytes | None:
    own = node.text or b""
    swapped = own.translate(bytes.maketrans(b"'\"", b"\"'"))
    return _replaced(text, node, swapped) if len(own) > 1 and own[-1:] in b"'\"" else None


def _with_inner_space(text: bytes, node: Node) -> bytes | None:
    own = node.text or b""
    return (
        None
        if node.child_count or len(own) < 2
        else _replaced(text, node, own[:1] + b" " + own[1:])
    )


def _swapped_with_next(text: bytes, node: Node) -> bytes | None:
    other = node.next_named_sibling
    if other is None or other.start_point[0] == node.end_point[0]:
        return None
    return _replaced(_replaced(text, other, node.text or b""), node, other.text or b"")


def _edits(line_comment: bytes) -> dict[str, Edit]:
    return {
        "line break": _before(b"\n"),
        "space": _before(b" "),
        "joined": _joined(b""),
        "joined by a space": _joined(b" "),
        "line comment": _after(b" %b remark\n" % line_comment),
        "block comment": _before(b"/* remark */"),
        "long comment": _before(b"/* a\nremark */"),
        "comment ended by CR": _before(b"%b remark\rchanged()\n" % line_comment),
        "comma": _after(b","),
        "semicolon": _after(b";"),
        "no separator": _without_separator,
        "no brackets": _without_brackets,
        "parentheses": _in_parentheses,
        "other quotes": _with_other_quotes,
        "space in a token": _with_inner_space,
        "swapped": _swapped_with_next,
    }


def mutants_of(source: SourceFile, count: int, random: Random) -> Iterator[Mutant]:
    """Each kind of place is as likely as any other, so that rare syntax is reached too."""
    text, places = source.text.removeprefix(BOM_UTF8), defaultdict(list)
    pending = list(source.tree.root_node.children)
    while pending:
        node = pending.pop()
        places[node.type, node.parent and node.parent.type].append(node)
        pending += node.children
    edits = list(_edits(source.language.lexer.comment_starts[0].replace(b"/", b"//")[:2]).items())
    groups = list(places.values())
    for _ in range(count if groups else 0):
        kind, edit = random.choice(edits)
        for _ in range(30):
            node = random.choice(random.choice(groups))
            if (edited := edit(text, node)) not in (None, text) and edited:
                yield Mutant(kind, edited.removesuffix(b"\n") + b"\n")
                break
