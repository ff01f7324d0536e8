"""What gofmt may change."""

import re

from tree_sitter import Node

from faultcast.syntax.languages.normal_form import (
    Form,
    NormalForm,
    Part,
    code_children,
    in_lower_case,
    inside_parentheses,
    without,
)
from faultcast.syntax.languages.vocabulary import kinds

_ENDS_STATEMENT = kinds(') ] } ++ -- " ` break continue fallthrough return')
# The ends of the types of nodes whose children each end with a semicolon.
_LISTS = tuple(
    kinds(
        "source_file block statement_list _spec_list field_declaration_list interface_type "
        "const_declaration type_declaration switch_statement select_statement _case"
    )
)


def _parameters(node: Node, parts: list[Part]) -> Part:
    """The result `(int)` is `int`."""
    listed = code_children(node)
    is_result = node.parent is not None and node.parent.child_by_field_name("result") == node
    if is_result and len(listed) == 1 and listed[0].child_count == 1:
        return listed[0].children[0]
    return Form(node.type, parts)


def _line_break_counts(node: Node, above: Node, below: Node) -> bool:
    """Go puts a semicolon at the end of each line whose last token could end a statement."""
    if node.type.endswith(_LISTS) and below.type not in ("{", ":", ",", "("):
        return False
    while above.child_count:
        above = above.children[-1]
    return above.is_named or above.type in _ENDS_STATEMENT


NORMAL_FORM = NormalForm(
    rules={
        "parenthesized_expression": inside_parentheses,
        "parameter_list": _parameters,
        "statement_list": without("empty_statement"),
        **dict.fromkeys(("int_literal", "float_literal", "imaginary_literal"), in_lower_case),
    },
    optional=kinds(";"),
    with_semicolons=kinds("for_clause"),
    line_break_counts=_line_break_counts,
    unordered=kinds("import_spec"),
    # The comments above `import "C"` are C code.
    obeyed_comment=re.compile(
        rb'//line |(?:(?://[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/)\s*+){1,200}+(?:import\s*+)?"C"\s'
    ),
)
