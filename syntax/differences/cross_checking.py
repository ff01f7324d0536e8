"""Holds each claim that code is gone, new or rewritten against the text of the whole file.

The rules see one member at a time, and may pair the wrong statements. Code that the file holds as
often as before has only moved, whatever they conclude.
"""

import re
from typing import NamedTuple

from faultcast.syntax.differences.findings import Told, told
from faultcast.syntax.differences.records import Kind, Trait, described
from faultcast.syntax.structure.file_diff import FileDiff

_COMPARED_TOKENS = 5
_MIN_LENGTH = 10  # shorter code recurs by chance


class Claimed(NamedTuple):
    """The old code or the new, as a rule found it."""

    text: bytes = b""  # as it stands in the file
    quote: str = ""
    is_in_patch: bool = True


def cross_checked(answer: Told, file: FileDiff, gone: Claimed, fresh: Claimed) -> Told:
    """The answer, or a plainer one if the file contradicts it. One side may be empty."""
    old, new = file.squeeze(gone.text), file.squeeze(fresh.text)
    before, after = file.squeezed
    is_lost = bool(old) and (_is_rarer(old, gone, before, after) or _lacks(file.after.text, gone))
    is_gained = bool(new) and (
        _is_rarer(new, fresh, after, before) or _lacks(file.before.text, fresh)
    )
    # Code that only grew, or only shrank, is still found inside its other version.
    is_part = bool(old and new) and (old in new or new in old)
    if old == new or (is_part and (is_lost or is_gained)):
        return answer
    if (is_lost, is_gained) == (bool(old), bool(new)):
        return answer
    if is_gained:
        return told(Kind.CODE_CHANGED, "written", fresh.quote)
    if is_lost:
        return told(Kind.CODE_CHANGED, "taken out", gone.quote)
    sentence = described("changed around", fresh.quote or gone.quote)
    return Told(Kind.CODE_CHANGED, sentence, Trait.ONLY_MOVED)


def _lacks(text: bytes, side: Claimed) -> bool:
    """Whether the code stands in the text only as the end of a longer name, or not at all."""
    tokens = re.findall(rb"\w+|\S", side.text)[:_COMPARED_TOKENS]
    pattern = rb"(?<![\w.>])" + rb"\s*".join(map(re.escape, tokens))
    return side.is_in_patch and side.text[:1].isalpha() and re.search(pattern, text) is None


def _is_rarer(code: bytes, side: Claimed, own: bytes, other: bytes) -> bool:
    """Whether the other version holds the code less often than its own, or counting cannot tell."""
    if len(code) < _MIN_LENGTH and side.is_in_patch:
        return True
    return other.count(code) < own.count(code) or code not in own
