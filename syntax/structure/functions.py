"""Finds functions, their names and their owners in a syntax tree."""

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

_CLOSING_BYTES = 100  # of brackets and layout, between a function's end and its wrapper's
_ANONYMOUS_CLASSES = kinds("object_creation_expression object_literal")
_HOLDERS = kinds(
    "variable_declarator assignment_expression pair field_definition public_field_definition"
)
_CALLS = kinds("arguments call_expression parenthesized_expression as_expression")
_BLOCK_KEYWORDS = (b"catch", b"if", b"for", b"while", b"switch")
_NAMED_BY_KEYWORD = kinds(
    "secondary_constructor anonymous_initializer operator_declaration indexer_declaration"
)


class Function(Struct, frozen=True):
    """A named function. Its lines include its decorators and the statement that exports it."""

    name: str
    start: int  # lines count from 1 and end at "\n", as in git
    end: int
    name_line: int


def text_of(node: Node) -> bytes:
    return node.text or b""


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return max(first_line(node), row + bool(column))


def name_node(node: Node) -> Node | None:
    """A declaration's own name, or the name of what a function is assigned to."""
    if name := node.child_by_field_name("name"):
        while inner := name.child_by_field_name("name"):
            name = inner
        return name
    for field in ("declarator", "definition", "declaration"):
        if inner := node.child_by_field_name(field):
            while inner.type in ("reference_declarator", "parenthesized_declarator"):
                inner = inner.named_children[-1]
            is_name = not inner.named_child_count or inner.type == "destructor_name"
            return inner if is_name else name_node(inner)
    if node.type in _NAMED_BY_KEYWORD:
        return next((child for child in node.children if not child.is_named), None)
    return _holder_name(node.parent) if "function" in node.type else None


def _holder_name(holder: Node | None) -> Node | None:
    if holder and holder.type == "export_statement":
        return next((child for child in holder.children if child.type == "default"), None)
    if holder and holder.type in _HOLDERS:
        target = holder.child_by_field_name("name") or holder.named_children[0]
        return target.child_by_field_name("property") or target
    return None


def function_name(node: Node, vocabulary: Vocabulary) -> Node | None:
    """The name of a function. None for any other node, and for a callback."""
    if node.type not in vocabulary.functions or _is_misread_block(node):
        return None
    if (name := name_node(node)) or first_line(node) == last_line(node):
        return name
    # Outside functions, `const View = memo(() => {...})` declares one. Inside, it computes a value.
    holder = node.parent
    while holder and holder.type in _CALLS:
        holder = holder.parent
    name = _holder_name(holder)
    return (
        name if name and not any(up.type in vocabulary.functions for up in _above(node)) else None
    )


def _is_misread_block(node: Node) -> bool:
    """After a macro or a directive, the grammars of C take `catch (...) {` for a function."""
    declarator = node.child_by_field_name("declarator")
    name = declarator and name_node(node)
    return name is not None and text_of(name) in _BLOCK_KEYWORDS


def owner_of(node: Node) -> bytes:
    """The names of the types, namespaces and functions that a declaration belongs to."""
    parts = []
    if receiver := node.child_by_field_name("receiver"):
        parts += [each.child_by_field_name("type") for each in receiver.named_children]
    if (name := name_node(node)) and name.parent:
        parts.append(name.parent.child_by_field_name("scope"))
    for above in _above(node):
        field = "type" if above.type == "impl_item" else "name"
        if (part := above.child_by_field_name(field)) != name:
            parts.append(part)
    names = (text_of(part).lstrip(b"*&") for part in reversed(parts) if part)
    return b".".join(name.partition(b"<")[0].partition(b"[")[0] for name in names)


def lines_of(node: Node, vocabulary: Vocabulary) -> tuple[int, int]:
    """A declaration's first and last line, with its wrappers, annotations and overload headers."""
    name = name_node(node)
    while (parent := node.parent) and parent.parent and _only_wraps(parent, node, vocabulary):
        node = parent
    first = node
    while before := first.prev_named_sibling:
        other = name_node(before) if _is_erased(before, vocabulary) else None
        is_overload = bool(name and other and text_of(name) == text_of(other))
        if not is_overload and before.type not in vocabulary.annotations:
            break
        first = before
    return first_line(first), last_line(node)


def _only_wraps(parent: Node, node: Node, vocabulary: Vocabulary) -> bool:
    kind = parent.type
    if kind in vocabulary.blocks or kind in vocabulary.functions or kind in vocabulary.clauses:
        return False
    if parent.end_byte - node.end_byte > _CLOSING_BYTES:
        return False
    rest = text_of(parent)[node.end_byte - parent.start_byte :]
    is_flow = kind in vocabulary.controls or kind.startswith(("preproc_", "ERROR"))
    return not is_flow and not rest.strip(b"),; \t\r\n")


def function_node(node: Node, vocabulary: Vocabulary) -> Node | None:
    """The innermost named function around a node. An anonymous class's `run` tells too little."""
    found = None
    for at in (node.child_by_field_name("definition") or node, *_above(node)):
        if at.type in _ANONYMOUS_CLASSES and at != node:
            return function_node(at, vocabulary) or found
        if found is None and function_name(at, vocabulary):
            found = at
    return found


def function_around(node: Node, vocabulary: Vocabulary) -> Function | None:
    found = function_node(node, vocabulary)
    return found and _describe(found, vocabulary)


def node_at(source: SourceFile, line: int) -> Node | None:
    """The function that this line belongs to, or else the field or statement."""
    if not 0 < line <= len(source.lines):
        return None
    vocabulary, text = source.language.vocabulary, source.lines[line - 1]
    place = (line - 1, len(text) - len(text.lstrip()))
    node = source.tree.root_node.descendant_for_point_range(place, place)
    # The line may start with a macro that was hidden from the grammar, and is in no leaf.
    while node and (
        child := next((inner for inner in node.children if first_line(inner) == line), None)
    ):
        node = child
    if not node or not node.parent:
        return None
    around = (node, *_above(node))
    statement = next(at for at in around if is_statement(at, vocabulary))
    holder = next((at for at in around if at.type in _HOLDERS), statement)
    # A decorator, an `export` or an overload's header may stand before the function's own node.
    for candidate in (declared_function(holder, vocabulary), _next_function(statement, vocabulary)):
        if candidate and (span := lines_of(candidate, vocabulary))[0] <= line <= span[1]:
            return function_node(node if _holds(candidate, node) else candidate, vocabulary)
    return function_node(node, vocabulary) or (None if node.is_extra else statement)


def function_at(source: SourceFile, line: int) -> Function | None:
    node = node_at(source, line)
    return node and function_around(node, source.language.vocabulary)


def is_statement(node: Node, vocabulary: Vocabulary) -> bool:
    """Whether the node stands directly in a block, or at the top of the file."""
    return not (parent := node.parent) or not parent.parent or parent.type in vocabulary.blocks


def declared_function(statement: Node, vocabulary: Vocabulary) -> Node | None:
    """The named function that a statement ends with."""
    at: Node | None = statement
    while at and at.type not in vocabulary.blocks and not function_name(at, vocabulary):
        at = at.named_children[-1] if at.named_child_count else None
    return at if at and at.type not in vocabulary.blocks else None


def _next_function(statement: Node, vocabulary: Vocabulary) -> Node | None:
    """The function that follows a run of annotations and overload headers."""
    at: Node | None = statement
    while at and (at.type in vocabulary.annotations or _is_erased(at, vocabulary)):
        at = at.next_named_sibling
    return at and declared_function(at, vocabulary)


def _is_erased(node: Node, vocabulary: Vocabulary) -> bool:
    return (node.child_by_field_name("declaration") or node).type in vocabulary.inert


def _holds(outer: Node, node: Node) -> bool:
    return outer.start_byte <= node.start_byte < outer.end_byte


def _above(node: Node) -> list[Node]:
    """The node's ancestors, innermost first."""
    found = []
    while parent := node.parent:
        found.append(node := parent)
    return found


def _describe(node: Node, vocabulary: Vocabulary) -> Function:
    name = function_name(node, vocabulary) or node
    spelled = text_of(name).decode(errors="replace")
    if not spelled.isidentifier():  # a string may name a function
        spelled = masked(spelled)
    return Function(spelled, *lines_of(node, vocabulary), first_line(name))
