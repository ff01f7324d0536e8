"""Keeps text from a repository as text, in a terminal, a workflow's log and Markdown."""

import re
from collections.abc import Mapping
from types import MappingProxyType

LONGEST = 240

# A word or number that neither Markdown nor GitHub's autolinks give any meaning.
PLAIN_WORD = re.compile(
    r"\(?(?![0-9a-fA-F]{7})(?:[A-Za-z]+(?:['-][A-Za-z]+)*|[0-9]+(?:[,.][0-9]+)*%?)\)?[,.;:]?"
)
QUOTATION = re.compile(r"`([^`]+)`(\)?[,.;:]?)")
WORD_OR_QUOTATION = re.compile(r"`[^`]+`\)?[,.;:]?(?!\S)|\S+")


def visible(text: str) -> str:
    """One line, with control and direction characters spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def log_line(text: str) -> str:
    """One line that a workflow's runner cannot read as a command."""
    line = visible(text).replace("##[", r"##\[")
    return line.replace("::", r"\::", 1) if line.lstrip().startswith("::") else line


def code(text: str) -> str:
    """A Markdown code span, in which GitHub links nothing and mentions nobody."""
    shown = visible(text)
    if len(shown) > LONGEST:
        shown = f"{shown[: LONGEST // 2]}…{shown[-LONGEST // 2 :]}"
    fence = "`" * (1 + max(map(len, re.findall("`+", shown)), default=0))
    padding = " " if shown != shown.strip("` ") and shown.strip() else ""
    return f"{fence}{padding}{shown or ' '}{padding}{fence}"


def prose(text: str, links: Mapping[str, str] = MappingProxyType({})) -> str:
    """A sentence as Markdown. What it quotes between backticks, and all but plain words, is code.

    `links` holds the Markdown for some quotations.
    """
    shown = visible(text)
    if len(shown) > 3 * LONGEST:
        shown = shown[: 3 * LONGEST] + "…"
    return " ".join(_word(word, links) for word in WORD_OR_QUOTATION.findall(shown))


def _word(word: str, links: Mapping[str, str]) -> str:
    if quotation := QUOTATION.fullmatch(word):
        return links.get(quotation[1], code(quotation[1])) + quotation[2]
    return word if PLAIN_WORD.fullmatch(word) else _name(word)


def _name(word: str) -> str:
    name = word[:-1] if len(word) > 1 and word[-1] in ",.;:" else word
    return code(name) + word[len(name) :]


def cell(markdown: str) -> str:
    """In a table, a bar ends the cell even inside a code span."""
    return markdown.replace("|", r"\|")
