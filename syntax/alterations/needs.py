"""Brings back what restored code needs: the imports and declarations that the change removed."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.alterations.text import Code, Splice
from faultcast.syntax.structure.members import Member

_NAME = re.compile(rb"[A-Za-z_$][\w$]*")


class Needs(Struct, frozen=True, dict=True):
    old: Code
    new: Code
    removed: Sequence[Member]

    def completions(self, splices: list[Splice], edited: Member) -> Iterator[list[Splice]]:
        """The splices with what they need. The second way has the old imports in place of the new.

        That is for languages in which an import must be used, or may not be repeated.
        """
        needed = self._lost_names(b" ".join(splice.text for splice in splices))
        declarations = []
        for member in reversed(self.removed):  # A declaration may need an earlier one in turn.
            if member.name in needed and (splice := self._declaration(member, edited)):
                declarations.append(splice)
                needed |= self._lost_names(splice.text)
        splices = [*reversed(declarations), *splices]
        old, new = _imports(self.old), _imports(self.new)
        texts = [self.old.text_of(node) for node in old]
        lost = [text for text in texts if not needed.isdisjoint(_NAME.findall(text))]
        yield [*splices, *self._after_imports(lost, edited)]
        is_strict = self.new.snippets.has_strict_imports
        if is_strict and texts != [self.new.text_of(node) for node in new]:
            removals = [Splice(node.start_byte, node.end_byte, b"") for node in new]
            yield [*splices, *removals, *self._after_imports(texts, edited)]

    @cached_property
    def _new_names(self) -> set[bytes]:
        """Words in comments and strings are not names."""
        tokens, pending = set(), [self.new.source.tree.root_node]
        while pending:
            node = pending.pop()
            pending += node.children
            if node.type.endswith("identifier"):
                tokens.add(self.new.text_of(node))
        return tokens

    def _lost_names(self, text: bytes) -> set[bytes]:
        keywords = {b"import", b"from", b"as", b"use", b"static", b"type"}
        return set(_NAME.findall(text)) - self._new_names - keywords

    def _declaration(self, member: Member, edited: Member) -> Splice | None:
        """It goes before the edited member, or before the top-level type around that."""
        if member.owner == edited.owner:
            start = min(node.start_byte for node in (edited.node, *edited.annotations))
        elif not member.owner:
            start = _top_level(edited.node).start_byte
        else:
            return None
        indent = self.new.indent_at(start)
        text = self.old.excerpt(member.node.start_byte, member.node.end_byte, indent)
        return Splice(start, start, text + b"\n" + indent)

    def _after_imports(self, texts: Sequence[bytes], edited: Member) -> list[Splice]:
        imports = _imports(self.new)
        at = imports[-1].end_byte if imports else _top_level(edited.node).start_byte
        return [Splice(at, at, b"\n%b\n" % b"\n".join(texts))] if texts else []


def _imports(code: Code) -> list[Node]:
    kinds = code.source.language.vocabulary.imports
    return [node for node in code.source.tree.root_node.named_children if node.type in kinds]


def _top_level(node: Node) -> Node:
    while node.parent and node.parent.parent:
        node = node.parent
    return node
