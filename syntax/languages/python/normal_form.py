"""Python as its own parser reads it, without docstrings."""

import ast
import re

from tree_sitter import Node

from faultcast.syntax.languages.normal_form import Compiled, Form, NormalForm, Part
from faultcast.syntax.languages.python.compiler import parse_python
from faultcast.syntax.languages.vocabulary import kinds

_VARIABLE = re.compile(rb"Name\('\w+'")
_DOCSTRING = re.compile(rb"[rRuU]?(?:\"\"\"|''')")


def _compile(text: bytes) -> Compiled | None:
    module = parse_python(text)
    if not isinstance(module, ast.Module):
        return None
    for node in ast.walk(module):
        if isinstance(node, ast.Constant):
            node.kind = None  # the `u` before a string
        elif isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_bare_string(statement)]
    try:
        exact = ast.dump(module, annotate_fields=False).encode(errors="backslashreplace")
    except (RecursionError, ValueError):  # too deep, or a number too long to print
        return None
    if text.startswith(b"#!"):
        exact += text.splitlines()[0].rstrip()
    return Compiled(exact, _VARIABLE.sub(b"", exact))


def _is_bare_string(statement: ast.AST) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


# The rules below serve for new names, and for syntax that is newer than the running Python.
def _without_docstrings(node: Node, parts: list[Part]) -> Part:
    return Form(node.type, [part for part in parts if not _is_docstring(part)])


def _is_docstring(part: Part) -> bool:
    return (
        isinstance(part, Node)
        and part.type == "expression_statement"
        and [child.type for child in part.children] == ["string"]
        and _DOCSTRING.match(part.text or b"") is not None
    )


def _string(node: Node, _: list[Part]) -> Part:
    text = (node.text or b"").replace(b"\r\n", b"\n")
    has_plain_quotes = text.count(b"'") == 2 and b'"' not in text
    return text.replace(b"'", b'"') if has_plain_quotes else text


NORMAL_FORM = NormalForm(
    rules={"module": _without_docstrings, "block": _without_docstrings, "string": _string},
    optional=kinds("; \\ line_continuation"),
    tuples=kinds(
        "tuple tuple_pattern subscript expression_list pattern_list expression_statement "
        "type_parameter case_clause for_in_clause print_statement"
    ),
    obeyed_comment=re.compile(rb"\A#!|#[^\n]{0,20}coding[:=]"),
    compile=_compile,
)
