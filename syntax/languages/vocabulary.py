"""The few kinds of syntax node that checks are written over. Each language lists its own types.

A file is statements inside blocks: a class is a statement whose block holds its members. What a
statement does is told by its first word, so only its shape is listed here.
"""

from collections.abc import Mapping

from msgspec import Struct, field


def kinds(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


class Vocabulary(Struct, frozen=True):
    functions: frozenset[str]  # with a name of their own, or that of what they are assigned to
    blocks: frozenset[str]  # whose children are statements
    controls: frozenset[str]  # `if` and loops, whose body may be one bare statement
    clauses: frozenset[str]  # parts that are statements themselves: `else`, `catch`, a case
    literals: frozenset[str]  # strings, which are one token however they parse
    annotations: frozenset[str]
    arguments: frozenset[str]  # the list in a call
    imports: frozenset[str]
    inert: frozenset[str]  # what does nothing at run time, such as types that are erased
    # Nodes that declare a local, and the field with its name; "" stands for the first child.
    locals: Mapping[str, str] = field(default_factory=dict)
    type_assertions: frozenset[str] = frozenset()  # a value, then words that only name its type
    tuples: frozenset[str] = frozenset()  # in which a comma after a single item has a meaning
    locals_last_to_function_end: bool = False
