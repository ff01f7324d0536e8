"""Holds each claim that code is gone, new or rewritten against the text of the whole file.

The rules see one member at a time, and may pair the wrong statements. Code that the file holds as
often as before has only moved, whatever they conclude.
"""

from collections.abc import Sequence

from faultcast.syntax.differences.findings import Told, told
from faultcast.syntax.differences.records import Kind
from faultcast.syntax.structure.file_diff import FileDiff

_MIN_LENGTH = 10  # shorter code recurs by chance


def verified(answer: Told, file: FileDiff, texts: Sequence[bytes], quotes: Sequence[str]) -> Told:
    """`texts` are the old code and the new, as they stand in the file. One of them may be empty."""
    old, new = (b"".join(text.split()) for text in texts)
    before, after = file.squeezed
    is_lost = bool(old) and (len(old) < _MIN_LENGTH or after.count(old) < before.count(old))
    is_gained = bool(new) and (len(new) < _MIN_LENGTH or after.count(new) > before.count(new))
    # Code that only grew, or only shrank, is still found inside its other version.
    if old and new and (old in new or new in old):
        return answer
    if (is_lost, is_gained) == (bool(old), bool(new)):
        return answer
    if is_gained:
        return told(Kind.CODE_CHANGED, "new", quotes[1])
    if is_lost:
        return told(Kind.CODE_CHANGED, "gone", quotes[0])
    return told(Kind.CODE_CHANGED, "moved", quotes[1] or quotes[0])
