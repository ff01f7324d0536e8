"""The text of a statement, or of a part of one, as it may be quoted."""

from typing import NamedTuple

from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.structure.expressions import BLOCK, INERT, Span, Words
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.statements import Role, Statement

_NO_SPACE_BEFORE = (b".", b"?.", b")", b"]", b",")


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
            is_spaced = parts and tokens[at - 1].end_byte < token.start_byte
            if is_spaced and word not in _NO_SPACE_BEFORE and parts[-1] not in (b"(", b"["):
                parts.append(b" ")
            parts.append(b" ".join(text_of(token).split()) if word == INERT else word)
        if self.end == len(words) and _ends_in_a_block(statement):
            parts.append(b" " + BLOCK)
        lines = b"".join(parts).decode(errors="replace").splitlines()
        text = " ".join(map(str.strip, lines))
        return text.rstrip(";: ") or text

    @property
    def quote(self) -> str:
        """The text with any secret masked. Only the whole statement may show that it is one."""
        return masked(self.text, within=Part.whole(self.statement).text)


def _ends_in_a_block(statement: Statement) -> bool:
    if statement.role not in (Role.PLAIN, Role.RETURN) or not (
        statement.children and statement.words
    ):
        return False
    is_last = statement.children[-1].node.start_byte >= statement.tokens[-1].end_byte
    return is_last and not statement.words[0].startswith(b"#")


def quoted(statement: Statement) -> str:
    return Part.whole(statement).quote
