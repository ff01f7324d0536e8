"""Lines reduced to their code, which is all that the history compares.

A line's key is its code without comments, imports or layout, so two lines with one key differ
only in looks. A line's state tells where its end lies, which is all that the next line needs.
"""

from typing import NamedTuple

IN_CODE = 0


class Lexed(NamedTuple):
    code: bytes  # the text without comments and imports, with its layout
    keys: list[bytes]
    states: list[int]


NOTHING = Lexed(b"", [], [])
