"""The earlier changes to one function, read from the file's earlier versions.

No version is parsed. A function is its header and the deeper lines below it, and it is followed
backwards by its text: unchanged, else under the same header, else under the same name.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at

RECENT_EDITS = 25  # of the file; beyond these, only its fixes are read
OLDER_FIXES = 25
_THOROUGH_EDITS = 400
_BYTES_COMPARED, _FEWEST_EDITS = 150_000, 5  # a long function has fewer of its versions read
_INDENT = re.compile(rb"[ \t]*")
_COMMENTS_AT_END = re.compile(rb"(?:\n[ \t]*+(?:[#/*][^\n]*+)?\r?){1,60}+\Z")
_MAX_NAMESAKES = 60
_MIN_OVERLAP = 0.5  # of its lines, where a function must be told from its namesakes
_CONTINUES = re.compile(rb"[{)#/*]|\w+:\s*$")  # such a line ends no function, however shallow


@dataclass(frozen=True)
class PastEdit:
    change: int
    is_fix: bool
    is_recent: bool  # no change between it and now was passed over
    added: frozenset[bytes]  # lines, by their keys
    removed: frozenset[bytes]
    created: bool


def function_past(
    view: RepositoryView, file: SourceFile, path: str, line: int, thorough: bool = False
) -> list[PastEdit]:
    """The changes to the function, field or statement at this line of `file`, newest first."""
    language, function = file.language, function_at(file, line)
    text = text_from_line(file, function.name_line if function else line)
    name = function.name.encode() if function else b""
    timeline = view.timeline
    edits = timeline.past(path, view.before)
    recent = list(islice(edits, _THOROUGH_EDITS if thorough else RECENT_EDITS))
    older = list(islice((it for it in edits if timeline.is_fix[timeline.change[it]]), OLDER_FIXES))
    wanted = recent + older
    if not thorough:
        wanted = wanted[: max(_FEWEST_EDITS, _BYTES_COMPARED // (len(text) + 1))]
    blobs = [blob for edit in wanted for blob in timeline.blobs_of(edit)]
    contents = view.blobs.read_small(blobs)
    versions = [content if blob else b"" for blob, content in zip(blobs, contents, strict=True)]
    found = []
    for edit, old, new in zip(wanted, versions[::2], versions[1::2], strict=True):
        if old is None or not new or (text in old and text in new):
            continue
        if (after := follow(language, text, name, new)) is None:
            continue
        before = follow(language, after, name, old, unlike=new)
        old_keys, new_keys = (
            Counter(filter(None, language.lexer.lex(it or b"").keys)) for it in (before, after)
        )
        if b"".join(old_keys.elements()) != b"".join(new_keys.elements()):
            change = timeline.change[edit]
            added, removed = frozenset(new_keys - old_keys), frozenset(old_keys - new_keys)
            is_fix = bool(timeline.is_fix[change])
            found.append(PastEdit(change, is_fix, edit in recent, added, removed, not before))
        text = before or text
    return found


def follow(
    language: Language, text: bytes, name: bytes, version: bytes, unlike: bytes = b""
) -> bytes | None:
    """The same function in another version. One that also stands in `unlike` is another one."""
    if text in version:
        return text
    header, lines = text.partition(b"\n")[0].strip(), set(map(bytes.strip, text.split(b"\n")))
    starts = list(_lines_with(version, header))
    if not starts and name:
        starts = [
            start
            for start in _lines_with(version, name)
            if (found := language.function_start.match(version, start))
            and found[found.lastindex or 0] == name
        ]
    namesakes = [function_text(version, start) for start in starts]
    others = [namesake for namesake in namesakes if namesake not in unlike]

    def overlap(other: bytes) -> float:
        other_lines = set(map(bytes.strip, other.split(b"\n")))
        return 2 * len(other_lines & lines) / (len(other_lines) + len(lines))

    best = max(others, key=overlap, default=None)
    is_only = len(namesakes) == 1 and unlike.count(header) <= 1 and header in version
    return best if best and (is_only or overlap(best) >= _MIN_OVERLAP) else None


def text_from_line(file: SourceFile, line: int) -> bytes:
    return function_text(file.text, sum(len(each) + 1 for each in file.lines[: line - 1]))


def function_text(version: bytes, start: int) -> bytes:
    """From the line at `start` to the end of what is indented below it."""
    header = _INDENT.match(version, start)
    depth = len(header[0].expandtabs(4)) if header else 0
    for line in _not_deeper(depth).finditer(version, start):
        indent = len(line[1].expandtabs(4))
        if line[2].startswith(b"}") and indent == depth:
            return version[start : line.end() + 1]
        if indent <= depth and not _CONTINUES.match(line[2]):
            return _COMMENTS_AT_END.sub(b"", version[start : line.start()]) + b"\n"
    return version[start:]


@cache
def _not_deeper(depth: int) -> re.Pattern[bytes]:
    return re.compile(rb"\n([ \t]{0,%d})(\S[^\n]*)" % depth)


def _lines_with(version: bytes, needle: bytes) -> Iterator[int]:
    at = -1
    for _ in range(_MAX_NAMESAKES):
        if not needle or (at := version.find(needle, at + 1)) < 0:
            return
        yield version.rfind(b"\n", 0, at) + 1
