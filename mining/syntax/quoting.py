"""Quotes code in a sentence. A quotation stands between backticks, and is short."""

from collections.abc import Sequence

from tree_sitter import Node

from faultcast.mining.syntax.functions import text_of
from faultcast.mining.syntax.statements import Statement

LONGEST = 72
_CONTEXT = 24  # characters kept before the place where two long quotations differ


def spelled(tokens: Sequence[Node]) -> str:
    """On one line, with a space where the source has any layout."""
    parts = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        text = text_of(token)
        is_tight = before is None or before.end_byte == token.start_byte
        wraps = before is not None and before.end_point[0] < token.start_point[0]
        if before and not is_tight and not (wraps and (text in b".)" or before.type == "(")):
            parts.append(b" ")
        parts.append(text)
    return " ".join(b"".join(parts).decode(errors="replace").splitlines()).rstrip(";:, ")


def quote(text: str) -> str:
    short = text if len(text) <= LONGEST else f"{text[: LONGEST - 1].rstrip()}…"
    return f"`{short.replace('`', chr(0x2CB))}`"


def quoted(statement: Statement) -> str:
    return quote(spelled(statement.tokens))


def quoted_pair(old: str, new: str) -> tuple[str, str]:
    """Long texts are cut so that the difference shows."""
    same = next(
        (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]),
        min(len(old), len(new)),
    )
    if max(len(old), len(new)) > LONGEST and same > LONGEST - _CONTEXT:
        old, new = (f"…{text[same - _CONTEXT :]}" for text in (old, new))
    return quote(old), quote(new)
