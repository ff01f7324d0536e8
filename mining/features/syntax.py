"""What kind of code a change writes, counted from its tokens. No file is parsed."""

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from faultcast.mining.languages.interface import TOKEN_KINDS
from faultcast.mining.lines.edits import FileEdit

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
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def written_code(edit: FileEdit) -> list[bytes]:
    """The code of each line in `edit.written`, with its layout."""
    return _select(edit, [line for line, _ in edit.written], new=True)


def syntax_features(edit: FileEdit) -> SyntaxFeatures:
    lines, tokenize = written_code(edit), edit.language.token.findall
    kinds_of, branches = edit.language.kinds_of_token, edit.language.token_kinds["branches"]
    written = tokenize(b"\n".join(lines))
    removed = tokenize(b"\n".join(_select(edit, [line for line, _ in edit.removed], new=False)))
    counts = Counter(written)
    kinds = [0] * len(TOKEN_KINDS)
    calls = strings = numbers = annotations = 0
    for token, count in counts.items():
        if token in kinds_of:
            for kind in kinds_of[token]:
                kinds[kind] += count
        elif token[0] == ord("@"):
            annotations += count
        elif token[-1] == ord("("):
            calls += count
        elif token[0] in b"\"'":
            strings += count
        elif token[0] in b"0123456789":
            numbers += count
    depths = accumulate(map(_NESTING.__getitem__, filter(_NESTING.__contains__, written)))
    return SyntaxFeatures._make(
        [
            *kinds,
            *(calls, strings, numbers, annotations, len(written), len(counts)),
            len(counts.keys() - removed),
            kinds[0] - sum(map(frozenset(branches).__contains__, removed)),
            max(depths, default=0),
            sum(map(indent, lines)) / max(1, len(lines)),
            max((len(key) for _, key in edit.written), default=0),
        ]
    )


def _select(edit: FileEdit, wanted: list[int], new: bool) -> list[bytes]:
    if not wanted:
        return []
    code: dict[int, bytes] = {}
    for hunk in edit.hunks:
        start, lexed = (hunk.new_start, hunk.new) if new else (hunk.old_start, hunk.old)
        code.update(enumerate(lexed.code.split(b"\n")[:-1], start))
    return [code[line] for line in wanted]
