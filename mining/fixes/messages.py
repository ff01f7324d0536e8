"""Reads a commit message for signs that the change repairs a defect.

Each sign is worth points, and `FIX_POINTS` make a fix. The subject counts for most, because
bodies list side work ("fix tests") and tell the story of other changes.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from faultcast.mining.fixes import vocabulary
from faultcast.mining.fixes.verdict import DiffShape, Verdict, Witness
from faultcast.mining.git.records import Change

FIX_POINTS = 4
_SUBJECT_CHARACTERS = 200
_BODY_CHARACTERS = 800

_WORD_BYTES = bytes(
    byte if chr(byte).isalnum() or byte > 127 else ord(" ") for byte in bytes(range(256)).lower()
)
_PHRASES = frozenset(
    term
    for terms in (
        vocabulary.REPAIRS,
        vocabulary.FAILURES,
        vocabulary.SYMPTOMS,
        vocabulary.HINTS,
        vocabulary.CHORES,
        vocabulary.OTHER_WORK,
    )
    for term in terms
    if "_" in term
)
_PHRASE_STARTS = frozenset(phrase.partition("_")[0] for phrase in _PHRASES)
_TROUBLE = vocabulary.FAILURES | vocabulary.SYMPTOMS | {"bug"}
_RUNTIME_FAILURE = re.compile(
    r"(?:NullPointer|OutOfBounds?|ClassCast|ConcurrentModification|NoSuchElement|IllegalState"
    r"|NumberFormat|Arithmetic|NegativeArraySize|StackOverflow|OutOfMemory|NoClassDefFound"
    r"|NoSuchMethod|IllegalReferenceCount)(?:Exception|Error)"
)
_CONVENTIONAL = re.compile(
    r"(fix|bugfix|feat|feature|docs?|style|refactor|perf|tests?|build|ci|chore)"
    r"(?:\(([^)]*)\))?!?:",
    re.IGNORECASE,
)
_CHORE_SCOPES = vocabulary.CHORES | {"build", "deps", "style"}
_MERGE = re.compile(r"Merged? (?:pull request|branch|remote|tag|commit|in |PR |[0-9a-f]{7,} into)")
_MERGED_BRANCH = re.compile(r"(?: from [^/\s]+/| branch '|Merged in )([^\s']+)")
_REVERT = re.compile(r"(?:\W*[A-Z]+(?:-\d+)?\W+)?(?i:revert(?:s|ed|ing)?\b(?! \"revert))")
_REVERTED = re.compile(r"[Tt]his reverts\s+commit\s+([0-9a-f]{7,64})\b")
_CLOSES = re.compile(r"(?:ix(?:e[sd])?|esolve[sd]?):? (?:issue )?(?:#\d|https?://|[A-Z]+-\d)")


class MessageScore(NamedTuple):
    """The points that a message earned, and the signs that earned them."""

    points: int
    signs: tuple[str, ...] = ()


def split_message(message: str) -> tuple[str, str]:
    """The subject and the body. A merge's subject is its pull request's title, if it has one."""
    subject, _, body = message.strip().partition("\n")
    if _MERGE.match(subject):
        title, _, rest = body.strip().partition("\n")
        if title and not title.startswith(("*", "#", "Conflicts:", "git-svn-id:", "See merge")):
            return title, f"{subject}\n{rest}"
    return subject, body


def reverted_commits(message: str) -> tuple[str, ...]:
    """The ids that a revert names. A revert among a squashed branch's commits undoes no change."""
    subject, body = split_message(message)
    return tuple(_REVERTED.findall(body)) if _REVERT.match(subject) else ()


def read_message(message: str) -> MessageScore:
    """Weigh one message, with no knowledge of the diff."""
    subject, body = split_message(message)
    subject, body = subject[:_SUBJECT_CHARACTERS], body[:_BODY_CHARACTERS]
    if _MERGE.match(subject):
        branch = _MERGED_BRANCH.search(subject)
        subject, body = branch[1] if branch else "", ""
    words = _words(subject)
    failures = [*sorted(words & vocabulary.FAILURES), *_RUNTIME_FAILURE.findall(subject)]
    chores = words & vocabulary.CHORES

    if kind := _CONVENTIONAL.match(subject):
        if not kind[1].lower().endswith("fix") or (kind[2] or "").lower() in _CHORE_SCOPES:
            return MessageScore(-FIX_POINTS)
        if not chores:
            return MessageScore(2 * FIX_POINTS, ("fix:",))
    if chores and not failures and _is_only_a_chore(subject):
        return MessageScore(-FIX_POINTS)
    if "evert" in subject and _REVERT.match(subject):
        return MessageScore(FIX_POINTS + 1, ("revert",))

    repairs = sorted(words & vocabulary.REPAIRS)
    symptoms = sorted(words & vocabulary.SYMPTOMS)
    hints = sorted(words & vocabulary.HINTS)[:2]
    points = 6 * bool(repairs) + 6 * bool(failures) + 4 * bool(symptoms) + 2 * len(hints)
    if other_work := words & vocabulary.OTHER_WORK:
        # "Fixes #12: add an option" only closes an issue, which may be of any kind.
        points -= 4 if len(other_work) > 1 or _CLOSES.search(subject) else 2
    signs = repairs + failures + symptoms + hints
    if body:
        # The items of a squashed branch mostly mend that branch's own mistakes.
        prose = body.partition("\n* ")[0]
        trouble = sorted(_words(prose) & _TROUBLE) + _RUNTIME_FAILURE.findall(prose)
        if _CLOSES.search(body):
            trouble.insert(0, "closes an issue")
        points += 2 * len(trouble[:2])
        signs += trouble[:2]
    return MessageScore(points, tuple(dict.fromkeys(signs)))


def message_verdict(change: Change, shape: DiffShape) -> Verdict | None:
    """The verdict if the change's messages and diff make it a fix, and else None."""
    bonus = _shape_points(shape)
    own = read_message(change.message)
    if own.points + bonus >= FIX_POINTS:
        return Verdict(True, Witness.MESSAGE, ", ".join(own.signs))
    if own.points < 0 or not change.merged:
        return None
    # A feature branch holds fixes to itself too, so half of the real work must be fixes.
    readings = [
        (merged.commit, read_message(merged.message))
        for merged in change.merged
        if not _MERGE.match(merged.message)
    ]
    work = sum(reading.points > -FIX_POINTS for _, reading in readings)
    fixes = [(commit, found) for commit, found in readings if found.points + bonus >= FIX_POINTS]
    if fixes and 2 * len(fixes) >= work:
        commit, reading = fixes[0]
        return Verdict(True, Witness.MESSAGE, ", ".join(reading.signs), inner_commit=commit)
    return None


def _shape_points(shape: DiffShape) -> int:
    """Fixes are small, come with a test and add no class. The diff alone never makes one."""
    lines = shape.code_added + shape.code_deleted
    if lines > 400 or shape.code_files > 15:
        return -4
    if shape.new_files or lines > 150:
        return -2
    return 2 if shape.test_files and lines <= 30 else 0


def _is_only_a_chore(subject: str) -> bool:
    """True of "Fix typo", but not of "Fix the parser and add a test"."""
    for clause in re.split(r"[.;,] | and | with | plus | \+ ", subject):
        words = _words(clause)
        if not words & vocabulary.CHORES and words & (vocabulary.REPAIRS | vocabulary.SYMPTOMS):
            return False
    return True


def _words(text: str) -> set[str]:
    """The words in lower case, without apostrophes, and the known two-word phrases."""
    plain = text.replace("\u2019", "").encode(errors="replace").translate(_WORD_BYTES, b"'")
    ordered = plain.decode().split()
    words = set(ordered)
    if starts := words & _PHRASE_STARTS:
        words |= _PHRASES & {f"{a}_{b}" for a, b in pairwise(ordered) if a in starts}
    return words
