"""What kind of code a change writes, counted from its tokens. No file is parsed."""

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.tokens import TOKEN_KINDS

_TAB_WIDTH = 4
_AT, _OPEN = b"@("
_PLACES = {kind: place for place, kind in enumerate(TOKEN_KINDS)}
_NESTING = {b"{": 1, b"}": -1}


class SyntaxFeatures(NamedTuple):
    """Counts in the new code. The first thirteen follow the order of `TOKEN_KINDS`."""

    branches: int
    loops: int
    comparisons: int
    arithmetic: int
    assignments: int
    nulls: int
    exits: int
    handlers: int
    throws: int
    concurrency: int
    allocations: int
    public_members: int
    private_members: int
    calls: int
    strings: int
    numbers: int
    annotations: int
    tokens: int
    distinct_tokens: int
    new_tokens: int  # distinct tokens that the replaced code did not have
    net_branches: int
    nesting: int
    mean_indent: float
    longest_line: int


def indent(line: bytes) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(_TAB_WIDTH))


def written_code(edit: FileEdit) -> list[bytes]:
    """The code of each line in `edit.written`, with its layout."""
    return _select(edit, edit.written, new=True)


def removed_code(edit: FileEdit) -> list[bytes]:
    return _select(edit, edit.removed, new=False)


class Tally:
    """The tokens of some lines, by kind."""

    def __init__(self, language: Language, lines: list[bytes]) -> None:
        self.lines, self.text = lines, b"\n".join(lines)
        self.tokens: list[bytes] = language.token.findall(self.text) if lines else []
        self.counts = Counter(self.tokens)
        self.kinds = kinds = [0] * len(TOKEN_KINDS)
        calls = strings = numbers = annotations = 0
        kinds_of = language.token_kinds
        for token, count in self.counts.items():
            if token in kinds_of:
                for kind in kinds_of[token]:
                    kinds[kind] += count
            elif token[0] == _AT:
                annotations += count
            elif token[-1] == _OPEN:
                calls += count
            elif token[0] in b"\"'`":
                strings += count
            elif token[0] in b"0123456789":
                numbers += count
        self.calls, self.strings = calls, strings
        self.numbers, self.annotations = numbers, annotations

    @property
    def mean_indent(self) -> float:
        """The mean of `indent`, worked out for all lines at once."""
        expanded = self.text.expandtabs(_TAB_WIDTH).split(b"\n")
        spaces = sum(map(len, expanded)) - sum(map(len, map(bytes.lstrip, expanded)))
        return spaces / len(expanded)

    def of(self, kind: str) -> int:
        return self.kinds[_PLACES[kind]]


def syntax_features(edit: FileEdit, new: Tally, old: Tally) -> SyntaxFeatures:
    depths = accumulate(map(_NESTING.__getitem__, filter(_NESTING.__contains__, new.tokens)))
    return SyntaxFeatures._make(
        [
            *new.kinds,
            new.calls,
            new.strings,
            new.numbers,
            new.annotations,
            len(new.tokens),
            len(new.counts),
            len(new.counts.keys() - old.counts.keys()),
            new.of("branches") - old.of("branches"),
            max(depths, default=0),
            new.mean_indent,
            max([len(key) for _, key in edit.written], default=0),
        ]
    )


def _select(edit: FileEdit, wanted: list[CodeLine], new: bool) -> list[bytes]:
    if not wanted:
        return []
    code: dict[int, bytes] = {}
    for hunk in edit.hunks:
        start, lexed = (hunk.new_start, hunk.new) if new else (hunk.old_start, hunk.old)
        code.update(enumerate(lexed.code.split(b"\n")[:-1], start))
    return [code[line] for line, _ in wanted]
