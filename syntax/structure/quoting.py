"""The text of a statement, or of a part of one, as it may be quoted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.structure.expressions import BLOCK, INERT, Span, Words, names_in
from faultcast.syntax.structure.functions import first_line, last_line, name_node, text_of
from faultcast.syntax.structure.statements import Role, Statement

_NO_SPACE_BEFORE = (b".", b"?.", b")", b"]", b",")
_BYTES_BEFORE = 100
_ELLIPSIS = "…".encode()
_LAYOUT = b" \t\r\n\f\\,"  # with the comma that may end a list, and the `\` that joins lines
_QUOTE_MARK = re.compile(rb"[\"'`]")
_SHORT_GAP = 32  # bytes
_SHORT_CONTEXT = 100
# The grammar of Kotlin may take an annotation's arguments for a statement.
_ANNOTATION_NAME = re.compile(rb"@[\w.:]+\Z")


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
        """On one line, with a space for any layout, and `…` wherever code is left out."""
        statement, parts = self.statement, list[bytes]()
        tokens, words = statement.tokens, statement.words
        source, offset = text_of(statement.node), statement.node.start_byte
        if self.start == 0 and self.end > 0:
            before = source[: max(0, tokens[0].start_byte - offset)]
            parts += _ANNOTATION_NAME.findall(before[-_BYTES_BEFORE:])
            if statement.is_directive and words[0][:1].isalpha():
                parts.append(b"#")  # the grammar of C# may leave it out of a directive's node
        for at in range(self.start, self.end):
            word, token = words[at], tokens[at]
            if at > self.start:
                gap = source[tokens[at - 1].end_byte - offset : token.start_byte - offset]
                gap = gap.removesuffix(b"!") if word == b"!is" else gap  # its node lacks the `!`
                if between := _code_in(gap, statement):
                    parts.append(between)
                elif gap and word not in _NO_SPACE_BEFORE and parts[-1] not in (b"(", b"["):
                    parts.append(b" ")
            parts.append(b" ".join(text_of(token).split()) if word == INERT else word)
        if self.end == len(words):
            parts.append(_unquoted_end(statement))
        lines = b"".join(parts).decode(errors="replace").splitlines()
        text = " ".join(map(str.strip, lines))
        return text.rstrip(";: ") or text

    @property
    def quote(self) -> str:
        """The text with any secret masked. Only the whole statement may show that it is one."""
        statement, whole = self.statement, Part.whole(self.statement).text
        context = (whole, _as_comparison(statement, whole), _with_text_before(statement, whole))
        return masked(self.text, within="\n".join([*context, *_as_a_branch(statement, whole)]))


def _as_a_branch(statement: Statement, text: str) -> Iterator[str]:
    """A string in a branch of `password = when (mode) {…}` is a value of that name."""
    outer = statement.parent if _QUOTE_MARK.search(text.encode()) else None
    while outer:
        if b"=" in outer.words:
            yield f"{Part.whole(outer).text} else {text}"
        outer = outer.parent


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


def _code_in(gap: bytes, statement: Statement) -> bytes:
    """What to show of the text between two of a statement's own words.

    The text may hold inner statements, or code that was hidden from the grammar. Short code is
    shown as it is, unless it holds a string, and other code as `…`. Comments give nothing.
    """
    if not gap.strip(_LAYOUT):
        return b""
    if not statement.language.lexer.lex(gap + b"\n").code.strip(_LAYOUT):
        return b""
    code = gap.strip()
    if len(code) > _SHORT_GAP or b"\n" in code or _QUOTE_MARK.search(code):
        code = _ELLIPSIS
    return b" " * gap[:1].isspace() + code + b" " * gap[-1:].isspace()


def _unquoted_end(statement: Statement) -> bytes:
    """What stands for the inner statements with which an expression or a declaration ends."""
    if statement.role not in (Role.PLAIN, Role.RETURN) or not statement.children:
        return b""
    if not statement.words:
        return BLOCK
    end = statement.tokens[-1].end_byte
    if statement.children[-1].node.start_byte < end or statement.words[0].startswith(b"#"):
        return b""
    rest = text_of(statement.node)[end - statement.node.start_byte :]
    return b" " + (BLOCK if rest.lstrip().startswith(b"{") else _ELLIPSIS)


def quoted(statement: Statement) -> str:
    """A whole statement, with as much around it or inside it as a reader needs to know it."""
    quote = Part.whole(statement).quote
    if not statement.children:
        return quote
    marks = [each for each in statement.children if each.role is Role.ANNOTATION]
    if marks and re.match(statement.habits.declaring, b" ".join(marks[-1].words)):
        return f"{quoted(marks[-1])} {quote}"  # an overload's stub is no function that runs
    if "…" in quote and not names_in(statement.words):
        return _with_first_content(statement, quote)
    return quote


def _with_first_content(statement: Statement, quote: str) -> str:
    """`const (…)` and `return {…}` name nothing, so their first inner statement is shown."""
    inner = statement.children
    first = next((each for each in inner if len(each.words) > 1), inner[0])
    content = quoted(first)
    if first is not inner[0]:
        content = f"… {content}"
    if (first is not inner[-1] or first.children) and not content.endswith("…"):
        content = f"{content} …"
    return quote.replace("…", content, 1)


def quoted_in_context(value: Statement) -> str | None:
    """For a lone value in a branch, the largest short expression around it on the same line."""
    node = value.node
    while (parent := node.parent) and first_line(parent) == last_line(parent):
        if parent.end_byte - parent.start_byte > _SHORT_CONTEXT:
            break
        node = parent
    code, whole = text_of(node), Part.whole(value)
    if node.byte_range == value.node.byte_range:
        return None
    may_be_secret = _QUOTE_MARK.search(code) or whole.quote != whole.text
    return None if may_be_secret else masked(code.decode(errors="replace").rstrip(";, "))
