"""Holds each lexer against its grammar on real files: python -m benchmarks.lexers CLONE...

A line agrees if both find the same characters outside comments. A line resumes if lexing from the
state before it gives what lexing the whole file gave.
"""

import re
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from pathlib import Path

import click
from tree_sitter import Node, Parser

from benchmarks.markdown import table
from benchmarks.real_files import clones_argument, real_files
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import OPAQUE
from faultcast.syntax.languages.registry import language_of

FILES = 150  # from each repository
_NOT_COMPARED = re.compile(rb"[\x00-\x20()\[\]{}]")  # layout, and what a lexer hides in literals


def without_comments(text: bytes, root: Node) -> list[bytes]:
    kept, pending = bytearray(text), [root]
    while pending:
        node = pending.pop()
        if "comment" in node.type:
            kept[node.start_byte : node.end_byte] = re.sub(rb"[^\n]", b" ", node.text or b"")
        elif node.type not in ("template_string", "string_literal", "string"):
            pending += node.children
    return bytes(kept).split(b"\n")


def compare(language: Language, text: bytes, show: bool) -> Counter[str]:
    root = Parser(language.loaded_grammar).parse(text).root_node
    if root.has_error:
        return Counter(["files", "with a syntax error"])
    lexer, counts = language.lexer, Counter(["files"])
    lexed, lines = lexer.lex(text), text.split(b"\n")
    imports, theirs = dict(lexed.imports), without_comments(text, root)
    for at, key in enumerate(lexed.keys):
        state = lexed.states[at - 1] if at else 0
        ours, other = (
            _NOT_COMPARED.sub(b"", it) for it in (key or imports.get(at, b""), theirs[at])
        )
        # Docstrings, regions and inline tests are no code to us, and directives are.
        on_purpose = (
            not ours and (state or lexed.states[at] or re.match(rb"r?[\"']{3}|#", other))
        ) or ours.startswith(b"//")
        counts["lines"] += 1
        counts["agree"] += (agrees := ours == other or bool(on_purpose))
        if state != OPAQUE:
            resumed = lexer.lex(b"\n".join([*lines[at:-1][:200], b""]), state) if state else None
            counts["resumable"] += 1
            counts["resume"] += (resumes := resumed is None or resumed.keys[0] == key)
            agrees &= resumes
        if show and not agrees:
            click.echo(f"{language.name}: {lines[at][:120]!r} -> {key[:80]!r}", err=True)
    return counts


@click.command()
@clones_argument
@click.option("--show", is_flag=True, help="Print the lines that differ.")
def main(clones: tuple[Path, ...], show: bool) -> None:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for file in real_files(clones, FILES):
        language = language_of(file.path)
        totals[language.name] += compare(language, file.text.removeprefix(BOM_UTF8), show)
    header = [
        "Language",
        "Files",
        "With a syntax error",
        "Lines",
        "Differ",
        "Resumable",
        "Resume wrongly",
    ]
    rows = (
        [
            name,
            n["files"],
            n["with a syntax error"],
            f"{n['lines']:,}",
            n["lines"] - n["agree"],
            f"{n['resumable'] / max(1, n['lines']):.1%}",
            n["resumable"] - n["resume"],
        ]
        for name, n in sorted(totals.items())
    )
    click.echo(table("Lexers against grammars", header, rows))


if __name__ == "__main__":
    main()
