"""What a formatter such as Prettier may change in JavaScript and TypeScript."""

import re
from decimal import Decimal, InvalidOperation

from tree_sitter import Node

from faultcast.syntax.languages.normal_form import (
    Form,
    NormalForm,
    Part,
    code_children,
    inside_parentheses,
    kind_of,
    without,
    without_leading_operator,
)
from faultcast.syntax.languages.vocabulary import kinds

_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)
_PLAIN_KEY = re.compile(rb"[A-Za-z_$][\w$]*|0|[1-9]\d{0,14}")
_WITH_KEYS = kinds(
    "pair pair_pattern property_signature method_signature method_definition enum_assignment "
    "enum_body"
)
_CHAINS = kinds("member_expression subscript_expression call_expression non_null_expression")
_ENDS_AT_LINE_END = kinds(
    "return throw break continue yield async type interface declare abstract namespace"
)
_STARTS_NO_LINE = {
    ("arrow_function", "=>"),
    ("non_null_expression", "!"),
    ("as_expression", "as"),
    ("satisfies_expression", "satisfies"),
    ("generic_type", "type_arguments"),
    ("array_type", "["),
    ("lookup_type", "["),
    ("type_predicate", "is"),
    ("conditional_type", "extends"),
}
_MISREAD_WITHOUT_PARENTHESES = {
    ("expression_statement", "string"),  # a directive, such as "use strict"
    ("arrow_function", "object"),
    ("union_type", "function_type"),
    ("intersection_type", "function_type"),
}
_LOOSE = kinds("arrow_function assignment_expression augmented_assignment_expression")
_CASTS = kinds("as_expression satisfies_expression")
_LOGICAL = ("&&", "||", "??")
_LINE_BREAK = re.compile(rb"[ \t]*+(?:[\r\n][ \t]*+)++")
_SPACE_IN_BRACES = re.compile(rb"""\{\s*+(?:" "|' ')\s*+\}""")


def _string(node: Node, _: list[Part]) -> Part:
    content = (node.text or b"")[1:-1].replace(b"\r\n", b"\n")
    parent = node.parent
    if parent and parent.type == "jsx_attribute":  # a backslash is plain text there
        return Form("string", [content])
    if parent and parent.type in _WITH_KEYS and _PLAIN_KEY.fullmatch(content):
        is_key = parent.child_by_field_name("value") != node
        if is_key:
            return content
    plain = _ESCAPE.sub(lambda found: found[1] if found[1] in b"'\"" else found[0], content)
    return Form("string", [plain])


def _template(node: Node, _: list[Part]) -> Part:
    return Form(node.type, _between(node, "template_substitution"))


def _between(node: Node, *kinds_kept: str) -> list[Part]:
    """The children of these kinds, and the exact text before, between and after them."""
    text, parts, done = node.text or b"", list[Part](), 0
    for child in node.children:
        if child.type in kinds_kept:
            parts += text[done : child.start_byte - node.start_byte].replace(b"\r\n", b"\n"), child
            done = child.end_byte - node.start_byte
    return [*parts, text[done:].replace(b"\r\n", b"\n")]


def _number(node: Node, _: list[Part]) -> Part:
    text = (node.text or b"").lower()
    if re.match(rb"0\d", text) or len(text) > 25:  # an old octal number, or too long to be exact
        return text
    try:
        return format(Decimal(text.decode()).normalize(), "f" if b"e" not in text else "e").encode()
    except (InvalidOperation, ArithmeticError):
        return text


def _regex(node: Node, _: list[Part]) -> Part:
    pattern, _slash, flags = (node.text or b"").rpartition(b"/")
    return Form(node.type, [pattern, bytes(sorted(flags))])


def _parentheses(node: Node, parts: list[Part]) -> Part:
    inner, parent = parts[1], node.parent
    if isinstance(inner, Node) and parent and _needs_parentheses(inner, parent):
        return Form(node.type, parts)
    return inside_parentheses(node, parts)


def _needs_parentheses(inner: Node, parent: Node) -> bool:
    """Whether they matter although the grammar gives the same tree without them."""
    if parent.type in _CHAINS or parent.type == "new_expression":
        is_operand = parent.child_by_field_name("index") != inner.parent
        return is_operand and (_is_optional_chain(inner) or inner.type in _LOOSE | _CASTS)
    if parent.type == "binary_expression":
        operators = {_operator(inner), _operator(parent)}
        mixes_logic = "??" in operators and bool(operators & {"&&", "||"})
        is_power = _operator(parent) == "**" and inner.type == "unary_expression"
        return mixes_logic or is_power or inner.type in _LOOSE
    return (parent.type, inner.type) in _MISREAD_WITHOUT_PARENTHESES


def _is_optional_chain(node: Node) -> bool:
    while node.type in _CHAINS:
        if any(child.type in ("optional_chain", "?.") for child in node.children):
            return True
        node = node.children[0]
    return False


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator") if node.type == "binary_expression" else None
    return operator.type if operator else ""


def _binary(node: Node, parts: list[Part]) -> Part:
    """`a && (b && c)` is `a && b && c`."""
    operator = _operator(node)
    if operator not in _LOGICAL:
        return Form(node.type, parts)
    operands: list[Part] = []
    pending = [node]
    while pending:
        operand = inner = pending.pop()
        while inner.type == "parenthesized_expression":
            inner = code_children(inner)[0]
        if _operator(inner) == operator:
            pending += code_children(inner)[::-1]
        else:
            operands.append(operand)
    return Form(operator, operands)


def _arrow_function(node: Node, parts: list[Part]) -> Part:
    """`(a) => b` is `a => b`."""
    parameters = node.child_by_field_name("parameters")
    listed = code_children(parameters) if parameters else []
    if len(listed) == 1:
        is_wrapped = listed[0].type == "required_parameter" and listed[0].child_count == 1
        name = listed[0].children[0] if is_wrapped else listed[0]
        if name.type == "identifier":
            parts = [name if part == parameters else part for part in parts]
    return Form(node.type, parts)


def _new(node: Node, parts: list[Part]) -> Part:
    """`new A()` is `new A`."""
    last = parts[-1]
    is_empty = isinstance(last, Node) and last.type == "arguments" and not code_children(last)
    return Form(node.type, parts[:-1] if is_empty else parts)


def _jsx_element(node: Node, _: list[Part]) -> Part:
    """Spaces around a line break in JSX's text are layout, and `{" "}` is a space."""
    parts: list[Part] = []
    text: list[bytes] = []
    tags = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
    for part in _between(node, *tags, "jsx_element", "jsx_expression"):
        if isinstance(part, bytes):
            text.append(b" ".join(filter(None, _LINE_BREAK.split(part))))
        elif isinstance(part, Node) and _SPACE_IN_BRACES.fullmatch(part.text or b""):
            text.append(b" ")
        elif isinstance(part, Node) and (kind_of(part) != "jsx_expression" or code_children(part)):
            parts += b"".join(text), part
            text = []
    return Form(node.type, parts)


def _line_break_counts(node: Node, above: Node, below: Node) -> bool:
    if above.type in _ENDS_AT_LINE_END or (node.type, below.type) in _STARTS_NO_LINE:
        return True
    return node.type == "update_expression" and below.type in ("++", "--")


NORMAL_FORM = NormalForm(
    rules={
        "string": _string,
        "template_string": _template,
        "template_literal_type": lambda node, _: Form(node.type, _between(node, "template_type")),
        "number": _number,
        "regex": _regex,
        "parenthesized_expression": _parentheses,
        "parenthesized_type": _parentheses,
        "binary_expression": _binary,
        "arrow_function": _arrow_function,
        "new_expression": _new,
        "union_type": without_leading_operator,
        "intersection_type": without_leading_operator,
        "jsx_element": _jsx_element,
        **dict.fromkeys(
            ("program", "statement_block", "switch_case", "switch_default"),
            without("empty_statement"),
        ),
        **dict.fromkeys(("object_type", "interface_body"), without(",")),
    },
    optional=kinds(";"),
    with_semicolons=kinds("for_statement"),
    line_break_counts=_line_break_counts,
    obeyed_comment=re.compile(
        rb"///\s*+<(?:reference|amd)|/[/*][\s*]*+(?:@jsx|@vite-ignore|webpack[A-Z]|[#@]__[A-Z_]+__)"
    ),
)
