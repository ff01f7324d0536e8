"""The text of a statement, or of a part of one, as it may be quoted."""

import re
from typing import NamedTuple

from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.structure.expressions import BLOCK, INERT, Span, Words
from faultcast.syntax.structure.functions import name_node, text_of
from faultcast.syntax.structure.statements import Role, Statement

_NO_SPACE_BEFORE = (b".", b"?.", b")", b"]", b",")
_BYTES_BEFORE = 100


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
        statement, whole = self.statement, Part.whole(self.statement).text
        context = (whole, _as_comparison(statement, whole), _with_text_before(statement, whole))
        return masked(self.text, within="\n".join(context))


def _with_text_before(statement: Statement, text: str) -> str:
    """A syntax error can cut a value off from its name, and leave it as a statement."""
    root = statement.node
    while root.parent:
        root = root.parent
    if not root.has_error:
        return ""
    start = statement.node.start_byte - root.start_byte
    return text_of(root)[max(0, start - _BYTES_BEFORE) : start].decode(errors="replace") + text


def _as_comparison(statement: Statement, text: str) -> str:
    """A case or a result as the value of a name: of its `switch`, or of its function."""
    values = re.findall(r"[\"'`][^\"'`\s]+[\"'`]", text)
    is_result = bool(re.fullmatch(r"(?:return )?\S+", text)) and statement.role is not Role.CASE
    node = statement.node.parent if values and (is_result or statement.role is Role.CASE) else None
    while node:
        if is_result:
            name = name_node(node) if re.search("function|method|property", node.type) else None
            names = re.findall(rb"\w+", text_of(name)) if name else []
        else:
            header = re.match(rb"(?:switch|match|when)\b(.*?)[{:\n]", text_of(node)[:200])
            names = re.findall(rb"\w+", header[1]) if header else []
        if names:
            return "".join(f"\n{names[-1].decode()} == {value}" for value in values)
        node = node.parent
    return ""


def _ends_in_a_block(statement: Statement) -> bool:
    if statement.role not in (Role.PLAIN, Role.RETURN) or not (
        statement.children and statement.words
    ):
        return False
    is_last = statement.children[-1].node.start_byte >= statement.tokens[-1].end_byte
    return is_last and not statement.words[0].startswith(b"#")


def quoted(statement: Statement) -> str:
    return Part.whole(statement).quote
