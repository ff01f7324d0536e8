"""The words that Ada4DP reads: a file's invocations, declarations and control flow, in order.

Comments, imports, literals and layout give no word, so changing them changes no word.
"""

from dataclasses import dataclass
from functools import cache

from tree_sitter import Query, QueryCursor, Tree

from mining.java.parser import JAVA

_PATTERNS = """
(method_invocation name: (identifier) @call)
(explicit_constructor_invocation constructor: (_) @call)
(class_declaration name: (identifier) @class)
(record_declaration name: (identifier) @class)
(enum_declaration name: (identifier) @enum)
(interface_declaration name: (identifier) @interface)
(annotation_type_declaration name: (identifier) @interface)
(method_declaration name: (identifier) @method)
(constructor_declaration name: (identifier) @constructor)
(compact_constructor_declaration name: (identifier) @constructor)
(enum_constant name: (identifier) @variable)
(variable_declarator name: (identifier) @variable)
(formal_parameter name: (identifier) @parameter)
(object_creation_expression type: [
  (type_identifier) @new
  (scoped_type_identifier (type_identifier) @new .)
  (generic_type (type_identifier) @new)
  (generic_type (scoped_type_identifier (type_identifier) @new .))])
(ternary_expression "?" @keyword)
["if" "else" "for" "while" "do" "switch" "case" "break" "continue" "return" "yield" "throw" "try"
 "catch" "finally" "synchronized" "assert" "instanceof" "&&" "||" "->" "::"] @keyword
"""

_PREFIXES = {"call": ".", "keyword": "", "variable": "var ", "parameter": "arg "}


@dataclass(frozen=True, slots=True)
class Tokens:
    """Words in source order, each with its 1-based line."""

    words: tuple[str, ...]
    lines: tuple[int, ...]


@cache
def _query() -> Query:
    return Query(JAVA, _PATTERNS)


def read_tokens(tree: Tree) -> Tokens:
    """`if (s.isEmpty()) throw new Oops();` gives `if`, `.isEmpty`, `throw`, `new Oops`."""
    found: list[tuple[int, str, int]] = []
    for kind, nodes in QueryCursor(_query()).captures(tree.root_node).items():
        prefix = _PREFIXES.get(kind, f"{kind} ")
        found += [
            (node.start_byte, prefix + text.decode(errors="replace"), node.start_point[0] + 1)
            for node in nodes
            if (text := node.text)  # the parser mends a syntax error with empty nodes
        ]
    found.sort()
    return Tokens(tuple(word for _, word, _ in found), tuple(line for _, _, line in found))
