"""What is remembered of each line, packed in one integer.

From the low bits up: the lexer's state at the line's end (4 bits), whether the line holds code
(1 bit), and its origin, the number of the edit that wrote it. No text is kept.
"""

from array import array
from typing import TypeAlias

from faultcast.syntax.languages.lexing import Lexed

Marks: TypeAlias = "array[int]"

STATE = 0b01111
IS_CODE = 0b10000
FLAGS = STATE | IS_CODE
ORIGIN_SHIFT = 5
UNKNOWN = -1  # the origin of a line that was written before its file came into view


def no_marks() -> Marks:
    return array("i")


def mark_lines(lexed: Lexed, origin: int) -> list[int]:
    blank = origin << ORIGIN_SHIFT
    code = blank | IS_CODE
    return [(code if key else blank) | s for key, s in zip(lexed.keys, lexed.states, strict=True)]


def with_origin_of(mark: int, source: int) -> int:
    return source & ~FLAGS | mark & FLAGS
