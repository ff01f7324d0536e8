"""Quotes code in a sentence. A quotation stands between backticks, and is short."""

from typing import NamedTuple

from faultcast.syntax.structure.expressions import BLOCK, INERT, Span, Words
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.statements import Role, Statement

LONGEST = 72  # of code that says where a change is
LONGEST_CHANGE = 120  # of the code that changed
_CONTEXT = 24  # characters kept before the place where two long quotations differ


class Part(NamedTuple):
    """Some of a statement's words."""

    statement: Statement
    start: int
    end: int

    @staticmethod
    def whole(statement: Statement) -> "Part":
        return Part(statement, 0, len(statement.words))

    @property
    def words(self) -> Words:
        return self.statement.words[self.start : self.end]

    def within(self, span: Span) -> "Part":
        return Part(self.statement, self.start + span.start, self.start + span.end)

    @property
    def text(self) -> str:
        """On one line, with a space where the source has any layout."""
        statement, parts = self.statement, list[bytes]()
        tokens, words = statement.tokens, statement.words
        for at in range(self.start, self.end):
            word, token = words[at], tokens[at]
            if parts and tokens[at - 1].end_byte < token.start_byte:
                if word in (b")", b"]") and parts[-1] == b",":
                    parts.pop()
                elif word not in (b".", b"?.", b")", b"]", b",") and parts[-1] not in (b"(", b"["):
                    parts.append(b" ")
            parts.append(b" ".join(text_of(token).split()) if word == INERT else word)
        if self.end == len(words) and _ends_in_a_block(statement):
            parts.append(b" " + BLOCK)
        lines = b"".join(parts).decode(errors="replace").splitlines()
        text = " ".join(map(str.strip, lines))
        return text.rstrip(";:, ") or text


def _ends_in_a_block(statement: Statement) -> bool:
    if statement.role not in (Role.PLAIN, Role.RETURN) or not statement.children:
        return False
    is_last = statement.children[-1].node.start_byte >= statement.tokens[-1].end_byte
    return is_last and not statement.words[0].startswith(b"#")


def quote(text: str, longest: int = LONGEST) -> str:
    short = text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"
    return f"`{short.replace('`', chr(0x2CB))}`"


def quoted(statement: Statement, longest: int = LONGEST) -> str:
    return quote(Part.whole(statement).text, longest)


def quoted_pair(old: str, new: str) -> tuple[str, str]:
    """Long texts are cut so that the difference shows."""
    pairs = enumerate(zip(old, new, strict=False))
    same = next((at for at, (one, other) in pairs if one != other), min(len(old), len(new)))
    if max(len(old), len(new)) > LONGEST_CHANGE and same > 2 * _CONTEXT:
        old, new = (f"…{text[same - _CONTEXT :]}" for text in (old, new))
    return quote(old, LONGEST_CHANGE), quote(new, LONGEST_CHANGE)
