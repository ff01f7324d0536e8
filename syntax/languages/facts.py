"""All that the metrics need from one file. docs/metrics.md defines the counts."""

import re
from typing import NamedTuple, Self

from msgspec import Struct, json

from faultcast.syntax.languages.lexing import Lexed

_WORDS = bytes(c if c > 127 or chr(c).isalnum() or c in b"_$(" else 32 for c in range(256))
_NOT_CALLS = (b"", *b"if for while switch catch return function func sizeof".split())


class DeclaredType(NamedTuple):
    name: str  # without the package: "Outer.Inner"
    superclass: str  # as written, or empty


class FileFacts(Struct, frozen=True, array_like=True):
    """One file's own counts, the types that it declares and the names that it uses."""

    loc: int
    wmc: int
    rfc: int
    lcom: int
    package: str
    types: tuple[DeclaredType, ...]
    imports: tuple[str, ...]  # those in use, and those that end in ".*"
    names: tuple[str, ...]  # simple names that may be types
    qualified: tuple[str, ...]  # dotted names that may start with a package

    def to_json(self) -> bytes:
        return json.encode(self)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        return json.decode(text, type=cls)


def count_facts(lexed: Lexed, function_start: re.Pattern[bytes]) -> FileFacts:
    """Size and complexity alone, for a language whose types and dependencies are not read."""
    functions = [found[found.lastindex or 0] for found in function_start.finditer(lexed.code)]
    words = set(lexed.code.translate(_WORDS).replace(b"(", b"( ").split())
    calls = {word[:-1] for word in words if word.endswith(b"(")}.difference(functions, _NOT_CALLS)
    loc = len(lexed.keys) - lexed.keys.count(b"") + len(lexed.imports)
    return FileFacts(loc, len(functions), len(functions) + len(calls), 0, "", (), (), (), ())
