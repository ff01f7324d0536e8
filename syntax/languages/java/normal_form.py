"""What a formatter may change in Java."""

import re
from itertools import groupby

from tree_sitter import Node

from faultcast.syntax.languages.normal_form import Form, NormalForm, Part, code_children, kind_of
from faultcast.syntax.languages.vocabulary import kinds

_TEXT_BLOCK_OR_OCTAL_END = re.compile(rb'\A"""|\\[0-7]{1,2}"\Z')
_LOCALS = kinds(
    "local_variable_declaration formal_parameter spread_parameter catch_formal_parameter "
    "enhanced_for_statement resource"
)


def _without_final(node: Node, parts: list[Part]) -> Part:
    """`final` changes nothing on a local or a parameter. It does on a field, method or class."""
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, Node) and part.type == "modifiers":
            kept += [modifier for modifier in part.children if modifier.type != "final"]
        else:
            kept.append(part)
    return Form(node.type, kept)


def _sum(node: Node, parts: list[Part]) -> Part:
    """A formatter breaks a long string into `"one " + "two"`."""
    operands: list[Node] = []
    while node.type == "binary_expression" and any(part.type == "+" for part in node.children):
        node, right = code_children(node)
        operands.append(right)
    if not operands:
        return Form(node.type, parts)
    joined: list[Part] = []
    for is_string, run in groupby([node, *reversed(operands)], _is_plain_string):
        if is_string:
            joined.append(b'"%b"' % b"".join((string.text or b"")[1:-1] for string in run))
        else:
            joined += run
    return joined[0] if len(joined) == 1 else Form("+", joined)


def _parentheses(node: Node, parts: list[Part]) -> Part:
    """The parts of a broken string may get parentheses."""
    is_sum = kind_of(parts[1]) == "binary_expression" and (node.text or b"").startswith(b'("')
    return parts[1] if is_sum else Form(node.type, parts)


def _is_plain_string(node: Node) -> bool:
    return node.type == "string_literal" and not _TEXT_BLOCK_OR_OCTAL_END.search(node.text or b"")


NORMAL_FORM = NormalForm(
    comma_before=("}",),
    rules={
        "binary_expression": _sum,
        "parenthesized_expression": _parentheses,
        **dict.fromkeys(_LOCALS, _without_final),
    },
    unordered=kinds("import_declaration"),
)
