"""Asks Python's own parser, which is stricter than the tree-sitter grammar and exact."""

import ast
import re
import warnings

_MAX_BYTES = 400_000  # a tree of the `ast` module takes about 100 bytes for each
# A line that Python 2, or a Python newer than the running one, may accept.
_OTHER_VERSION = re.compile(
    rb"^\s*(?:type \w|(?:async )?def \w+\[|class \w+\[|except\b|print\b|exec\b|lazy )"
    rb"|\b[rR]?[fFtT][rR]?[\"']"
)


def parse_python(text: bytes) -> ast.Module | SyntaxError | None:
    """None if the text is too large or too deeply nested to tell."""
    if len(text) > _MAX_BYTES:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except (MemoryError, RecursionError, ValueError):
        return None


def first_error_line(text: bytes, by_grammar: int | None) -> int | None:
    """Corrects the line in which the tree-sitter grammar found its first error."""
    error = parse_python(text)
    if isinstance(error, ast.Module):
        return None
    if error is None or not error.lineno:
        return by_grammar
    line = b"".join(text.splitlines()[error.lineno - 1 : error.lineno])
    may_be_valid = _OTHER_VERSION.search(line) or "f-string" in error.msg
    if by_grammar is None and may_be_valid and not isinstance(error, IndentationError):
        return None
    return error.lineno
