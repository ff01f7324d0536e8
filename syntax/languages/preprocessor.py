"""Masks the preprocessor lines of C, C++ and C# that a grammar cannot place.

A grammar knows `#if` only around whole statements. Elsewhere it is shown one branch alone.
"""

import re
from itertools import pairwise

from msgspec import Struct

from faultcast.syntax.languages.masking import Mask, match_brackets

DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(\w*+)((?:[^\n\\]++|\\\r?\n|\\)*+)", re.MULTILINE)
_MAX_NESTING = 16  # deeper groups are left to the grammar
_NEVER = re.compile(rb"\s*(?:0|false)\s*")
_NEAR = 2000  # bytes in which the code before or after a directive is looked for
_GOES_ON = re.compile(rb"\s*+(?:(?:else|catch|finally)\b|[,.)])")
_ENDS_STATEMENT = re.compile(rb"(?:^|[;{}]|(?:public|private|protected|default|case [\w:]+) ?:)\Z")
_OPENS_LIST = re.compile(rb"(?:[=,(]|\benum\b[\w\s:]*)\s*\{\Z")
_LAST_BYTES = 80  # of a statement, which are enough to tell how it ends


def without_directives(code: bytes) -> bytes:
    return DIRECTIVE.sub(lambda line: b" " * len(line[0]), code) if b"#" in code else code


def misplaced_directives(code: bytes, statements: bytes) -> list[Mask]:
    """`code` is bare code, and `statements` is the same without its directives."""
    masker = _Masker(bytearray(statements), [])
    groups: list[list[re.Match[bytes]]] = []
    for line in DIRECTIVE.finditer(code):
        if line[1].startswith(b"if"):
            groups.append([line])
        elif groups and line[1].startswith((b"el", b"endif")):
            groups[-1].append(line)
            if line[1] == b"endif" and (group := groups.pop()) and len(groups) < _MAX_NESTING:
                masker.mask_group(group)
        elif not masker.is_between_statements(line.start()):
            masker.hide(*line.span())
    return masker.masks


class _Masker(Struct):
    statements: bytearray  # what is hidden is blanked here too, since outer groups depend on it
    masks: list[Mask]

    def hide(self, start: int, end: int) -> None:
        self.masks.append(Mask(start, end))
        self.statements[start:end] = b" " * (end - start)

    def is_between_statements(self, place: int) -> bool:
        before = self.statements[max(0, place - _NEAR) : place].rstrip()[-_LAST_BYTES:]
        return bool(_ENDS_STATEMENT.search(before)) and not (
            _OPENS_LIST.search(before) or _GOES_ON.match(self.statements[place : place + _NEAR])
        )

    def mask_group(self, lines: list[re.Match[bytes]]) -> None:
        """`lines` run from an `#if` to its `#endif`."""
        branches = [(above.end(), below.start()) for above, below in pairwise(lines)]
        if all(self.is_between_statements(line.start()) for line in lines) and all(
            match_brackets(bytes(self.statements[start:end])).unmatched is None
            for start, end in branches
        ):
            return
        shown = 1 if _NEVER.fullmatch(lines[0][2]) else 0
        for number, branch in enumerate(branches):
            if number != shown:
                self.hide(*branch)
        for line in lines:
            self.hide(*line.span())
