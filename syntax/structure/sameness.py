"""Whether two versions of a file mean the same: they differ in looks and locals' names at most."""

from collections.abc import Iterator
from itertools import chain

from tree_sitter import Node

from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.languages.vocabulary import Vocabulary
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.statements import MAX_NODES, is_comment

Word = bytes | int | tuple[bytes, int]  # a local stands as the number of its declaration
_NAME_LISTS = ("expression_list", "pattern_list")
# Beside these, a word is a member, a label or a keyword argument, whatever local has its name.
_MEMBER_FIELDS = frozenset({"field", "attribute", "property", "name", "label", "key"})
_OPEN, _CLOSE = b"\0(", b"\0)"


class _TooLarge(Exception):
    pass


def mean_the_same(before: SourceFile, after: SourceFile) -> bool | None:
    """None where the grammar cannot tell."""
    roots = before.tree.root_node, after.tree.root_node
    if before.language is not after.language or not (
        before.is_parsed_whole and after.is_parsed_whole
    ):
        return None
    try:
        return _same(*roots, before.language.vocabulary, before.language.lexer.directives)
    except (RecursionError, _TooLarge):
        return None


def _same(old: Node, new: Node, vocabulary: Vocabulary, directives: tuple[bytes, ...]) -> bool:
    """Equal parts are passed over, down to functions, which are spelled out."""
    if text_of(old) == text_of(new):
        return True
    if old.type == new.type and old.type not in (*vocabulary.functions, *vocabulary.literals):
        ones, others = (_parts(node, vocabulary, directives) for node in (old, new))
        if ones and len(ones) == len(others):
            return all(
                _same(*pair, vocabulary, directives) for pair in zip(ones, others, strict=True)
            )
    if max(old.descendant_count, new.descendant_count) > MAX_NODES:
        raise _TooLarge
    one, other = (list(_Speller(vocabulary, directives).spell(node)) for node in (old, new))
    return one == other


def _parts(node: Node, vocabulary: Vocabulary, directives: tuple[bytes, ...]) -> list[Node]:
    parts = [
        child
        for child in node.children
        if not is_comment(child) or text_of(child).startswith(directives)
        if child.type not in vocabulary.optional_tokens
        if not (child.type == "modifiers" and text_of(child) == b"final")
    ]
    is_list = len(parts) > 3 and parts[-1].type in ")]}" and "tuple" not in node.type
    if is_list and parts[-2].type == "," and (len(parts) > 4 or node.type in vocabulary.arguments):
        del parts[-2]  # a trailing comma
    return parts


class _Speller:
    def __init__(self, vocabulary: Vocabulary, directives: tuple[bytes, ...]) -> None:
        self._vocabulary, self._directives = vocabulary, directives
        self._scopes: list[dict[bytes, int]] = []
        self._declared = 0

    def spell(self, node: Node) -> Iterator[Word]:
        vocabulary, kind = self._vocabulary, node.type
        if kind in vocabulary.literals:
            yield from self._spell_literal(node)
        elif not node.child_count:
            yield self._word(node)
        else:
            is_scope = kind in vocabulary.functions or (
                bool(self._scopes)
                and not vocabulary.locals_last_to_function_end
                and _is_scope(node, vocabulary)
            )
            if is_scope:
                self._scopes.append({})
            self._declare(node)
            yield _OPEN
            for part in _parts(node, vocabulary, self._directives):
                yield from self.spell(part)
            yield _CLOSE
            if is_scope:
                self._scopes.pop()

    def _spell_literal(self, node: Node) -> Iterator[Word]:
        """A template may name a local, so its text also holds what each such name means."""
        text = text_of(node).replace(b"\r\n", b"\n")
        is_plain = text[:1] == b"'" and node.type == "string" and b'"' not in text
        yield text.replace(b"'", b'"') if is_plain else text
        if b"{" in text or b"$" in text:
            yield from (
                (name, number)
                for scope in self._scopes
                for name, number in scope.items()
                if name in text
            )

    def _declare(self, node: Node) -> None:
        field = self._vocabulary.locals.get(node.type)
        if field is None or not self._scopes or _is_seen_outside(node, self._vocabulary):
            return
        names = node.children_by_field_name(field) if field else node.named_children
        if node.type == "variable_declaration":
            names = names[:1]  # the rest is its type
        listed = (part.named_children if part.type in _NAME_LISTS else [part] for part in names)
        for name in chain.from_iterable(listed):
            is_known = (
                self._vocabulary.locals_last_to_function_end and text_of(name) in self._scopes[-1]
            )
            if name.type == "identifier" and not is_known:
                self._declared += 1
                self._scopes[-1][text_of(name)] = self._declared

    def _word(self, node: Node) -> Word:
        text = text_of(node)
        number = next((scope[text] for scope in reversed(self._scopes) if text in scope), None)
        parent = node.parent
        if number is None or parent is None or "identifier" not in node.type:
            return text
        if "shorthand" in node.type or "shorthand" in parent.type:
            return text, number
        previous = node.prev_sibling
        is_member = (
            previous is not None
            and previous.type in (".", "?.", "->", "::")
            and parent.type != "lambda_expression"
        )
        is_label = parent.type not in self._vocabulary.locals and any(
            parent.child_by_field_name(field) == node for field in _MEMBER_FIELDS
        )
        is_named_argument = parent.type == "value_argument" and node.next_sibling is not None
        is_local = node.type == "identifier" and not (is_member or is_label or is_named_argument)
        return number if is_local else text


def _is_scope(node: Node, vocabulary: Vocabulary) -> bool:
    kind = node.type
    return (
        kind in vocabulary.blocks
        or "lambda" in kind
        or kind.startswith(("for_", "enhanced_for", "catch_cl", "try_with"))
    )


def _is_seen_outside(node: Node, vocabulary: Vocabulary) -> bool:
    """A local class's field, or an annotated parameter, whose name a framework may read."""
    parent = node.parent
    return (parent is not None and parent.type == "field_declaration") or any(
        part.type in vocabulary.annotations
        for child in node.children[:1]
        for part in (child, *child.children)
    )
