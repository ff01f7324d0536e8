"""What rustfmt may change."""

from tree_sitter import Node

from faultcast.syntax.languages.normal_form import (
    Form,
    NormalForm,
    Part,
    code_children,
    kind_of,
    without,
    without_leading_operator,
)
from faultcast.syntax.languages.vocabulary import kinds

_JUMPS = kinds("return_expression break_expression continue_expression")
_STATEMENTS = ("_statement", "_declaration", "_item", "_definition")


def _last_value(statement: Part) -> Part:
    """At the end of a block, `return a;` is `return a`, and so is an `if` or a `match`."""
    if isinstance(statement, Node) and statement.type == "expression_statement":
        first = statement.children[0]
        if first.type in _JUMPS or statement.children[-1].type != ";":
            return first
    return statement


def _block(node: Node, parts: list[Part]) -> Part:
    parts = [part for part in parts if kind_of(part) != "empty_statement" or part == parts[-2]]
    parts[-2] = _last_value(parts[-2])
    parent = node.parent
    is_whole_body = parent is not None and parent.type in ("match_arm", "closure_expression")
    if is_whole_body and len(parts) == 3 and not kind_of(parts[1]).endswith(_STATEMENTS):
        return parts[1]
    return Form(node.type, parts)


def _use_declaration(node: Node, parts: list[Part]) -> Part:
    """It is compared as the sorted paths that it imports."""
    argument = node.child_by_field_name("argument")
    if argument is None:
        return Form(node.type, parts)
    paths = sorted(_paths(argument, b""))
    return Form(node.type, [*(part for part in parts if part != argument), *paths])


def _paths(node: Node, prefix: bytes) -> list[bytes]:
    if node.type == "use_list":
        return [path for item in code_children(node) for path in _paths(item, prefix)]
    if node.type == "scoped_use_list":
        *path, items = code_children(node)
        return _paths(items, prefix + b"".join(part.text or b"" for part in path) + b"::")
    return [prefix + b" ".join((node.text or b"").split())]


def _token_tree(node: Node, parts: list[Part]) -> Part:
    """In a macro's arguments, the comma after one item makes a tuple unless a name comes first."""
    before = node.prev_sibling
    is_call = before is not None and before.type in ("identifier", "!")
    is_list = is_call or kind_of(parts[0]) != "("
    if (
        is_list
        and len(parts) > 3
        and kind_of(parts[-2]) == ","
        and kind_of(parts[-3]) not in (",", ";")
    ):
        del parts[-2]
    return Form(node.type, parts)


def _parentheses(node: Node, parts: list[Part]) -> Part:
    return parts[1] if kind_of(parts[1]) == node.type else Form(node.type, parts)


NORMAL_FORM = NormalForm(
    rules={
        "block": _block,
        "match_arm": without(","),
        "use_declaration": _use_declaration,
        "token_tree": _token_tree,
        "parenthesized_expression": _parentheses,
        "lifetime": lambda node, _: node.text or b"",
        "or_pattern": without_leading_operator,
        "extern_modifier": lambda node, _: b" ".join((node.text or b"").split()).removesuffix(
            b' "C"'
        ),
    },
    unordered=kinds("use_declaration mod_item extern_crate_declaration"),
    tuples=kinds(
        "tuple_expression tuple_type tuple_pattern token_tree token_tree_pattern token_repetition "
        "token_repetition_pattern"
    ),
)
