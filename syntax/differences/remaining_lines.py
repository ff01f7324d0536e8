"""Accounts for the changed lines that no statement's finding covers.

They are layout if their statements were compared. Otherwise the grammar failed there, or they lie
between members, and their tokens are compared.
"""

import re
from collections.abc import Sequence

from faultcast.syntax.differences.findings import Told, told
from faultcast.syntax.differences.placing import FileLedger
from faultcast.syntax.differences.records import Difference, Harmless, Kind, Lines
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.file_diff import CodeHunk
from faultcast.syntax.structure.functions import function_at

_TOKEN = re.compile(rb"[\w$\x80-\xff]+|[-+&|<>=!:]+|\S")
_PUNCTUATION = b"{}();, \t"
_QUOTED_LINES = 6


def account_for_remaining_lines(ledger: FileLedger) -> None:
    file = ledger.file
    is_sound = file.before.is_parsed_whole and file.after.is_parsed_whole
    for hunk in file.hunks:
        layout: list[list[int]] = [[], []]
        unknown: list[list[int]] = [[], []]
        for is_new in (False, True):
            start, side = _side(hunk, is_new)
            for line in hunk.code_lines(is_new=is_new):
                if line not in ledger.covered[is_new]:
                    is_bracket = is_sound and not side.keys[line - start - 1].strip(_PUNCTUATION)
                    is_layout = is_bracket or line in ledger.understood[is_new]
                    (layout if is_layout else unknown)[is_new].append(line)
        if any(unknown):
            _compare_tokens(ledger, hunk, unknown)
        if any(layout):
            ledger.add(Difference(Kind.CODE_CHANGED, file.path, 0, 0), Harmless.LAYOUT, layout)


def _side(hunk: CodeHunk, is_new: bool) -> tuple[int, Lexed]:
    return (hunk.new_start, hunk.new) if is_new else (hunk.old_start, hunk.old)


def _compare_tokens(ledger: FileLedger, hunk: CodeHunk, lines: list[list[int]]) -> None:
    file = ledger.file
    old, new = (Lines(side[0], side[-1]) if side else None for side in lines)
    function = function_at(file.after, new.start if new else file.line_now(lines[0][0]))
    quotes = [_quote(file.before, lines[0]), _quote(file.after, lines[1])]
    answer: Told | Harmless
    if _tokens(file.before, hunk, is_new=False) == _tokens(file.after, hunk, is_new=True):
        answer = Harmless.LAYOUT
    elif old and new:
        answer = told(Kind.CODE_CHANGED, "became", *quotes)
    else:
        answer = told(Kind.CODE_CHANGED, "new" if new else "gone", quotes[bool(new)])
    name = function.name if function else None
    difference = Difference(Kind.CODE_CHANGED, file.path, 0, 0, name, old=old, new=new)
    ledger.add(difference, answer, lines, quotes)


def _tokens(source: SourceFile, hunk: CodeHunk, *, is_new: bool) -> Sequence[object]:
    """Where a line's end may end a statement, the tokens of each line are kept apart."""
    _, side = _side(hunk, is_new)
    if ";" in source.language.vocabulary.optional_tokens or b"#" in side.code:
        lines = zip(side.keys, side.code.split(b"\n"), strict=False)
        return [(key, _TOKEN.findall(code)) for key, code in lines if key]
    return _TOKEN.findall(side.code)


def _quote(source: SourceFile, lines: Sequence[int]) -> str:
    texts = (source.lines[line - 1].strip() for line in lines[:_QUOTED_LINES])
    text = masked(b" ".join(texts).decode(errors="replace"))
    return f"{text} …" if len(lines) > _QUOTED_LINES else text
