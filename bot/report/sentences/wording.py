"""Puts a description in words. Quoted code stands between backticks, and is short."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from faultcast.bot.report.sentences import differences, facts, left_behind, tests
from faultcast.mining.evidence.record import Citation, FixOrigin, Tie
from faultcast.mining.support.output import printable
from faultcast.mining.support.sequences import shared_start
from faultcast.syntax.differences.records import Description, described

_LONGEST = 72  # characters of code that says where an edit is
_LONGEST_EDIT = 120  # of the code that changed
_CONTEXT = 24  # characters kept before the place where two long quotations differ
_OLD_AND_NEW = ("old and new", "replaced", "lines replaced")  # patterns that quote two versions
_TIES = {
    Tie.REWRITES: "A part of the old code came from",
    Tie.UNDOES_A_PART: "That undoes a part of",
    Tie.UNDOES: "That undoes",
}
_PATTERNS = differences.PATTERNS | facts.PATTERNS | left_behind.PATTERNS | tests.PATTERNS


def in_words(description: Description) -> str:
    """The words have no full stop, so that they can be part of a sentence."""
    if special := _SPECIAL_PATTERNS.get(description.pattern):
        return printable(special(*description.values))
    values = description.values
    if description.pattern in _OLD_AND_NEW:
        values = _cut_to_difference(*map(str, values))
    return printable(_PATTERNS[description.pattern].format(*map(_Value, values)))


def check_text(
    description: Description, origin: FixOrigin | None, known: Sequence[Description] = ()
) -> str:
    text = f"{in_words(description)}."
    if origin:
        text += f" {_TIES[origin.tie]} {cited(origin.fix)}."
    return " ".join([text, *(f"{in_words(fact)}." for fact in known)])


def cited(fix: Citation) -> str:
    return in_words(described("fix", fix.commit, fix.subject))


def quote(code: str, longest: int = _LONGEST) -> str:
    short = code if len(code) <= longest else f"{code[: longest - 1].rstrip()}…"
    return f"`{short.replace('`', chr(0x2CB)) or '…'}`"


class _Value(Struct, frozen=True):
    value: str | int | Description

    def __format__(self, longest: str) -> str:
        if isinstance(self.value, Description):
            return in_words(self.value)
        if isinstance(self.value, int):
            return str(self.value)
        return quote(self.value, int(longest or _LONGEST))


def _cut_to_difference(old: str, new: str) -> tuple[str, str]:
    """Two long texts lose the start that they share, so that the difference shows."""
    same = shared_start(old, new)
    if old != new and max(len(old), len(new)) > _LONGEST_EDIT and same > 2 * _CONTEXT:
        return f"…{old[same - _CONTEXT :]}", f"…{new[same - _CONTEXT :]}"
    return old, new


def _became(old: str, new: str) -> str:
    if old == new:  # they differ in a masked secret, or in layout that has a meaning
        return f"{quote(new, _LONGEST_EDIT)} changed"
    old, new = _cut_to_difference(old, new)
    words = f"{quote(old, _LONGEST_EDIT)} became {quote(new, _LONGEST_EDIT)}"
    last_difference = max(len(old), len(new)) - shared_start(old[::-1], new[::-1])
    return f"{words}, and more after that" if last_difference >= _LONGEST_EDIT else words


def _listed(*items: str) -> str:
    return " and ".join(quote(item, _LONGEST_EDIT) for item in items)


def _fix(commit: str, subject: str) -> str:
    return f"commit {quote(commit[:7])}" + (f", {quote(subject)}" if subject else "")


_SPECIAL_PATTERNS: dict[str, Callable[..., str]] = {
    "became": _became,
    "list": _listed,
    "fix": _fix,
}
