"""Keeps text from a repository as text, in a terminal, a workflow's log and Markdown."""

import re

LONGEST = 240

# A word or number that neither Markdown nor GitHub's autolinks give any meaning.
PLAIN_WORD = re.compile(
    r"\(?(?![0-9a-fA-F]{7})(?:[A-Za-z]+(?:['-][A-Za-z]+)*|[0-9]+(?:[,.][0-9]+)*%?)\)?[,.;:]?"
)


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


def prose(text: str) -> str:
    """A sentence as Markdown: anything but plain words goes into code spans."""
    shown = visible(text)
    if len(shown) > 3 * LONGEST:
        shown = shown[: 3 * LONGEST] + "…"
    return " ".join(word if PLAIN_WORD.fullmatch(word) else _name(word) for word in shown.split())


def _name(word: str) -> str:
    name = word[:-1] if len(word) > 1 and word[-1] in ",.;:" else word
    return code(name) + word[len(name) :]


def cell(markdown: str) -> str:
    """In a table, a bar ends the cell even inside a code span."""
    return markdown.replace("|", r"\|")
