"""What a formatter may change in Kotlin, and the line breaks that its grammar overlooks."""

from tree_sitter import Node

from faultcast.syntax.languages.normal_form import Form, NormalForm, Part
from faultcast.syntax.languages.vocabulary import kinds

_EXPRESSIONS = kinds(
    "binary_expression infix_expression call_expression index_expression range_expression "
    "unary_expression in_expression is_expression return_expression assignment "
    "callable_reference labeled_expression"
)
_ON_ONE_LINE = kinds("import package_header qualified_identifier annotation")
_MAY_START_A_LINE = kinds("&& || ?:")
_BRACKETS = kinds("parenthesized_expression value_arguments function_value_parameters")
_STATEMENT_LISTS = kinds("block lambda_literal class_body when_entry source_file")
_CONDITIONS = kinds("if_expression while_statement do_while_statement")


def _line_break_counts(node: Node, above: Node, below: Node) -> bool:
    """A line break after an expression's first part ends the statement, as in `a` above `- b`."""
    return node.type in _ON_ONE_LINE or (
        node.type in _EXPRESSIONS
        and above.start_byte == node.start_byte
        and below.type not in _MAY_START_A_LINE
        and not _is_in_brackets(node)
    )


def _is_in_brackets(node: Node) -> bool:
    while (parent := node.parent) and parent.type not in _STATEMENT_LISTS:
        is_condition = (
            parent.type in _CONDITIONS and parent.child_by_field_name("condition") == node
        )
        if is_condition or parent.type in _BRACKETS:
            return True
        node = parent
    return False


def _annotation(node: Node, parts: list[Part]) -> Part:
    """Nothing may stand between the `@` and the name."""
    return Form(node.type, [(node.text or b"")[:2], *parts])


NORMAL_FORM = NormalForm(
    rules={"annotation": _annotation},
    line_break_counts=_line_break_counts,
    with_semicolons=_BRACKETS | _CONDITIONS | kinds("for_statement file_annotation"),
    optional=kinds(";"),
    unordered=kinds("import"),
)
