"""Finds the local variables of a function that can take another name without any effect."""

import re
from collections import defaultdict

from tree_sitter import Node

from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.languages.vocabulary import kinds
from faultcast.syntax.structure.functions import text_of

_WORD = re.compile(rb"[\w$]+|(?<=\$)\w+")
_IN_TEMPLATE = re.compile(rb"\w+")
_NAME_LISTS = ("expression_list", "pattern_list")
_MEMBER_ACCESS = (".", "?.", "->", "::")
# In these fields a word is a member, a label or a function, whatever local has its name.
_NAME_FIELDS = ("field", "attribute", "property", "name", "label", "key")
_NAMED_ARGUMENTS = ("keyword_argument", "argument", "value_argument")
# Parts of node types that limit how far a declaration reaches. Too many do no harm.
_SCOPES = re.compile(
    r"^(?:lambda|closure)_expression|^func_literal|(?:for|switch|try)\w*_statement|^for_(?:expr|range)|^when_"
)
# In or below these, a name is seen from outside: as a field, a key, or text that a macro makes.
_SHOWS_NAMES = kinds(
    "field_declaration record_declaration class_body class_definition token_tree keyed_element "
    "shorthand_field_initializer anonymous_object_creation_expression tuple_expression"
)
_MAKES_A_MEMBER = ("accessibility_modifier", "readonly", "override_modifier", "property_delegate")
_READS_NAMES = frozenset({b"locals", b"vars", b"eval", b"exec", b"nameof"})


def number_locals(function: Node, source: SourceFile) -> dict[int, int]:
    """From the first byte of each use of such a local to the number of its declaration."""
    walk = _Walk(source)
    walk.visit(function, is_shown=False)
    if walk.fixed & _READS_NAMES:
        return {}
    return {
        start: number
        for name, uses in walk.uses.items()
        if name not in walk.fixed
        for start, number in uses
    }


class _Walk:
    def __init__(self, source: SourceFile) -> None:
        self._vocabulary, self._text = source.language.vocabulary, source.reading.text
        self._hidden = source.reading.hidden
        self._scopes: list[dict[bytes, int]] = []
        self._declared = 0
        self._declarations: set[int] = set()  # the first bytes of the names that declare
        self._not_before: dict[int, int] = {}  # from a local's number to the end of its value
        self.uses: defaultdict[bytes, list[tuple[int, int]]] = defaultdict(list)
        self.fixed: set[bytes] = set()  # names that somewhere may mean something else

    def visit(self, node: Node, is_shown: bool) -> None:
        vocabulary, kind = self._vocabulary, node.type
        if not self._scopes:
            for start, end, _ in self._hidden:
                if start < node.end_byte and end > node.start_byte:
                    self.fixed.update(_WORD.findall(self._text, start, end))
        if kind in vocabulary.literals and kind != "template_string":
            if re.search(rb"[{$]", text := text_of(node)):  # a template may name a local
                self.fixed.update(_IN_TEMPLATE.findall(text))
        elif not node.child_count:
            self._visit_token(node, is_shown)
        else:
            is_scope = self._is_scope(kind)
            if is_scope:
                self._scopes.append({})
            is_shown = kind in _SHOWS_NAMES or (is_shown and kind not in vocabulary.functions)
            self._declare(node)
            for child in node.children:
                self.visit(child, is_shown)
            if is_scope:
                self._scopes.pop()

    def _is_scope(self, kind: str) -> bool:
        vocabulary = self._vocabulary
        if vocabulary.locals_last_to_function_end:
            return kind in vocabulary.functions or kind.endswith(
                ("lambda", "comprehension", "generator_expression")
            )
        return (
            kind
            in vocabulary.functions | vocabulary.blocks | vocabulary.controls | vocabulary.clauses
            or _SCOPES.search(kind) is not None
        )

    def _declare(self, node: Node) -> None:
        field = self._vocabulary.locals.get(node.type)
        if field is None:
            return
        names = node.children_by_field_name(field) if field else node.named_children
        value = node.child_by_field_name("value") or node.child_by_field_name("right")
        statement = node
        if node.type == "variable_declaration" and node.parent:
            names, statement = names[:1], node.parent  # the rest is its type
            value = statement if statement.type == "property_declaration" else None
        for listed in names:
            for name in listed.named_children if listed.type in _NAME_LISTS else [listed]:
                if name.type == "identifier":
                    self._declare_name(name, value)
                    if self._is_seen_outside(statement):
                        self.fixed.add(text_of(name))

    def _declare_name(self, name: Node, value: Node | None) -> None:
        """A name that hides another local keeps that one's number, so both must change alike."""
        self._declarations.add(name.start_byte)
        if self._number_of(text_of(name)) is None:
            self._declared += 1
            self._scopes[-1][text_of(name)] = self._declared
            self._not_before[self._declared] = value.end_byte if value else 0

    def _is_seen_outside(self, declaration: Node) -> bool:
        """A framework may read the name of an annotated parameter."""
        parts = [part for child in declaration.children[:1] for part in (child, *child.children)]
        return any(part.type in self._vocabulary.annotations for part in parts) or any(
            child.type in _MAKES_A_MEMBER for child in declaration.children
        )

    def _number_of(self, name: bytes) -> int | None:
        return next((scope[name] for scope in reversed(self._scopes) if name in scope), None)

    def _visit_token(self, token: Node, is_shown: bool) -> None:
        kind, name, start = token.type, text_of(token), token.start_byte
        is_masked = (
            kind == "identifier"
            and not name.decode(errors="replace").replace("$", "_").isidentifier()
        )
        if is_masked or kind == "preproc_arg" or "shorthand" in kind:
            self.fixed.add(name)
            self.fixed.update(_WORD.findall(name))
        if kind not in ("identifier", "type_identifier"):
            return
        is_declaration = start in self._declarations
        if not is_declaration and _is_member(token):
            return
        number = self._number_of(name)
        if (
            number is None
            or is_shown
            or kind != "identifier"
            or (not is_declaration and (start < self._not_before[number] or _is_label(token)))
        ):
            self.fixed.add(name)
        else:
            self.uses[name].append((start, number))


def _is_member(token: Node) -> bool:
    """Whether it surely names a member or a parameter of another function, and so no local."""
    parent, before, after = token.parent, token.prev_sibling, token.next_sibling
    if parent is None:
        return False
    if parent.type in _NAMED_ARGUMENTS:
        return after is not None and after.type in ("=", ":")
    is_access = parent.type.endswith(("_access", "attribute", "_invocation", "_reference"))
    is_access |= parent.type in ("navigation_expression", "member_access_expression")
    return is_access and before is not None and before.type in _MEMBER_ACCESS


def _is_label(token: Node) -> bool:
    parent = token.parent
    return parent is not None and (
        parent.type in ("parameters", "typed_parameter", "dotted_name", "switch_label")
        or any(parent.child_by_field_name(field) == token for field in _NAME_FIELDS)
    )
