"""Accounts for the changed lines that no statement's finding covers.

They are layout if their statements were compared. Otherwise the grammar failed there, or they lie
between members, and their tokens are compared.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from faultcast.syntax.differences.cross_checking import Claimed, cross_checked
from faultcast.syntax.differences.findings import Told, told
from faultcast.syntax.differences.placing import FileLedger, is_rewrapped
from faultcast.syntax.differences.records import Difference, Harmless, Kind, Lines
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.file_diff import CodeHunk, FileDiff
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.sameness import mean_the_same

_TOKEN = re.compile(rb"[\w$\x80-\xff]+|[-+&|<>=!:]+|\S")
_PUNCTUATION = b"{}();, \t"
_QUOTED_LINES = 6
_KEY_LINES = 60  # of the longest private key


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
                    is_read = line not in file.masked_lines[is_new]
                    is_layout = is_read and (is_bracket or line in ledger.understood[is_new])
                    (layout if is_layout else unknown)[is_new].append(line)
        if any(unknown):
            _compare_tokens(ledger, hunk, unknown)
        if any(layout):
            ledger.add(Difference(Kind.CODE_CHANGED, file.path, 0, 0), Harmless.LAYOUT, layout)


def account_for_broken_file(ledger: FileLedger, error_line: int) -> None:
    """The tree of a file that no longer parses may be garbled anywhere, so only tokens count."""
    file = ledger.file
    hunks = [hunk for hunk in file.hunks if not hunk.same_text]
    lines = {
        id(hunk): [hunk.code_lines(is_new=is_new) for is_new in (False, True)] for hunk in hunks
    }
    # A parser may notice an error long after the edit that caused it.
    before_error = [hunk for hunk in hunks if hunk.new_start < error_line and any(lines[id(hunk)])]
    cause = lines.pop(id(before_error[-1])) if before_error else [[], [error_line]]
    shown = error_line if error_line in cause[1] else min(cause[1] or map(file.line_now, cause[0]))
    function = function_at(file.after, shown)
    difference = Difference(Kind.SYNTAX_ERROR, file.path, 0, 0, function.name if function else None)
    quote = _quote(file.after, [min(error_line, len(file.after.lines))])
    ledger.add(
        difference, told(Kind.SYNTAX_ERROR, "syntax error", error_line, quote), cause, [quote]
    )
    for hunk in hunks:
        if any(own := lines.get(id(hunk), [])):
            _compare_tokens(ledger, hunk, own)


def account_for_telling_layout(ledger: FileLedger) -> None:
    """Layout has a meaning where the grammar finds two versions of the same code to differ."""
    file = ledger.file
    others = [each for each in ledger.differences if each.harmless is not Harmless.LAYOUT]
    hunks = file.hunks
    if others:  # A line break can then matter only where it may end a statement.
        if file.language.gaps.needs_semicolons:
            return
        hunks = [
            hunk
            for hunk in hunks
            if _only_breaks_lines(hunk) and not any(_lies_in(each, hunk) for each in others)
        ]
    old, new = (
        b"".join(b"".join(_side(hunk, is_new)[1].keys) for hunk in hunks)
        for is_new in (False, True)
    )
    in_code = [hunk for hunk in hunks if any(hunk.old.keys) or any(hunk.new.keys)]
    if old != new or not hunks or (in_code and all(is_rewrapped(hunk, file) for hunk in in_code)):
        return
    if mean_the_same(file.before, _with_only(hunks, file) if others else file.after) is not False:
        return
    ledger.differences[:] = [
        each
        for each in ledger.differences
        if others and not any(_lies_in(each, hunk) for hunk in hunks)
    ]
    for hunk in hunks:
        if any(lines := [hunk.code_lines(is_new=is_new) for is_new in (False, True)]):
            _compare_tokens(ledger, hunk, lines, layout_counts=True)


def _only_breaks_lines(hunk: CodeHunk) -> bool:
    old, new = ([key for key in side.keys if key] for side in (hunk.old, hunk.new))
    return old != new and b"".join(old) == b"".join(new)


def _lies_in(difference: Difference, hunk: CodeHunk) -> bool:
    last_line = hunk.new_start + len(hunk.new.keys)
    return hunk.new_start < difference.end and difference.start <= last_line


def _with_only(hunks: Sequence[CodeHunk], file: FileDiff) -> SourceFile:
    """The old version with these hunks applied, and no others."""
    lines = list(file.before.lines)
    for old_start, new_start, old, new, _ in reversed(hunks):
        written = file.after.lines[new_start : new_start + len(new.keys)]
        lines[old_start : old_start + len(old.keys)] = written
    return SourceFile(file.language, lambda: b"\n".join(lines), file.before.budget)


def _side(hunk: CodeHunk, is_new: bool) -> tuple[int, Lexed]:
    return (hunk.new_start, hunk.new) if is_new else (hunk.old_start, hunk.old)


def _compare_tokens(
    ledger: FileLedger, hunk: CodeHunk, lines: list[list[int]], *, layout_counts: bool = False
) -> None:
    file = ledger.file
    old, new = (Lines(side[0], side[-1]) if side else None for side in lines)
    function = function_at(file.after, new.start) if new else function_at(file.before, lines[0][0])
    quotes = [_quote(file.before, lines[0]), _quote(file.after, lines[1])]
    answer: Told | Harmless
    are_equal = _tokens(file.before, hunk, is_new=False) == _tokens(file.after, hunk, is_new=True)
    if are_equal and not layout_counts:
        answer = Harmless.LAYOUT
    elif old and new:
        answer = told(Kind.CODE_CHANGED, "became", *quotes)
    else:
        answer = told(Kind.CODE_CHANGED, "written" if new else "taken out", quotes[bool(new)])
    if isinstance(answer, Told) and not (hunk.same_text or layout_counts):
        sources = zip((file.before, file.after), lines, strict=True)
        texts = [b"".join(source.lines[line - 1] for line in side[:1]) for source, side in sources]
        is_one_line = max(map(len, lines)) == 1
        answer = (
            cross_checked(answer, file, *map(Claimed, texts, quotes))
            if is_one_line
            else _lines_changed(answer, quotes)
        )
    name = function.name if function else None
    difference = Difference(Kind.CODE_CHANGED, file.path, 0, 0, name, old=old, new=new)
    ledger.add(difference, answer, lines, quotes)


def _lines_changed(answer: Told, quotes: Sequence[str]) -> Told:
    """Several lines need not be versions of each other, so only their place is claimed."""
    if all(quotes):
        return told(answer.kind, "lines replaced", *quotes)
    return told(answer.kind, "taken out" if quotes[0] else "written", max(quotes))


def _tokens(source: SourceFile, hunk: CodeHunk, *, is_new: bool) -> Sequence[object]:
    """Where a line's end may end a statement, the tokens of each line are kept apart."""
    _, side = _side(hunk, is_new)
    if not source.language.gaps.needs_semicolons or b"#" in side.code:
        lines = zip(side.keys, side.code.split(b"\n"), strict=False)
        return [(key, _TOKEN.findall(code)) for key, code in lines if key]
    return _TOKEN.findall(side.code)


def _quote(source: SourceFile, lines: Sequence[int]) -> str:
    shown = lines[:_QUOTED_LINES]
    parts = []
    for above, line in pairwise([*shown[:1], *shown]):
        if any(source.lexed.keys[above : line - 1]):
            parts.append("…".encode())  # for the code on the lines between
        parts.append(source.lines[line - 1].strip())
    code = b" ".join(parts)
    # Only the lines around may show that these are a part of a key.
    around = b"\n".join(
        source.lines[max(0, shown[0] - _KEY_LINES) : shown[-1] + 1] if shown else ()
    )
    text = masked(code.decode(errors="replace"), within=around.decode(errors="replace"))
    return f"{text} …" if len(lines) > _QUOTED_LINES else text
