"""What a language's grammar lacks, and how to tell that from a mistake in a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from faultcast.syntax.languages.masking import Mask

if TYPE_CHECKING:
    from tree_sitter import Node

# An operator with nothing after it, two commas in a call, a conflict marker.
SURE_MISTAKES = rb"(?: (?:[-+/%|=]|[<>=!+-]=|\|\|)|\) [<>])[ \t]*+[;)]|[\w)] [<>] \)|^<{7} "
# A line that assigns or returns, without the semicolon before the next statement.
_UNENDED = (
    rb"(?:return\b|[\w.>*\[\] -]{1,80} [-+|]?= )[^\n;{}]{0,200}[\w)\]\"](?<!\*\))[ \t\r]*+\n\s*+"
)
MISSING_SEMICOLON = (
    rb"^[ \t]*+%b(?:(?:return|if|for|while|int|var)\b|[a-z][\w.>-]*+(?:\(| [-+|]?= ))"
    rb"|^[ \t]*+(?=return\b)%b\}" % (_UNENDED, _UNENDED)
)


class GrammarGaps(Struct, frozen=True):
    # Gives the masks that are always applied, from the text and its bare code.
    masks: Callable[[bytes, bytes], list[Mask]] | None = None
    # If valid files often fail to parse, only this pattern in a failed statement is a mistake.
    mistakes: bytes | None = None
    # Gives more masks if the text does not parse, from the text and a parser.
    masks_after_error: Callable[[bytes, Callable[[bytes], "Node"]], list[Mask]] | None = None
    # Gives the offset of a mistake that the grammar accepts, from the text and its tree.
    accepted_mistake: Callable[[bytes, "Node"], int | None] | None = None
    # Corrects the line of the first error, from the text and the line that the grammar found.
    error_line: Callable[[bytes, int | None], int | None] | None = None
    has_braces: bool = True
    needs_semicolons: bool = True
    has_preprocessor: bool = False
