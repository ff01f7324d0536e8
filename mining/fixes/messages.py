"""Reads a commit message for signs that the change repairs a defect.

Each sign is worth points, and `FIX_POINTS` make a fix. The subject counts for most, because
bodies list side work ("fix tests") and tell the story of other changes.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from faultcast.mining.fixes import vocabulary
from faultcast.mining.fixes.chores import CHORE_WORDS, is_only_a_chore
from faultcast.mining.fixes.headings import WorkType, read_heading
from faultcast.mining.fixes.merges import message_parts
from faultcast.mining.fixes.reverts import is_revert, lasting_commits
from faultcast.mining.fixes.verdict import Basis, DiffShape, Verdict
from faultcast.mining.fixes.words import TermFinder, read_words
from faultcast.mining.git.records import Change

FIX_POINTS = 4
_SUBJECT_CHARACTERS = 200
_BODY_CHARACTERS = 800

_TROUBLE = TermFinder(vocabulary.FAILURES | vocabulary.SYMPTOMS | {"bug"})
_SIGNS = vocabulary.REPAIRS | vocabulary.FAILURES | vocabulary.SYMPTOMS | vocabulary.HINTS
_WORTH = ((vocabulary.REPAIRS, 6), (vocabulary.FAILURES, 6), (vocabulary.SYMPTOMS, 4))
_CIRCUMSTANCES = vocabulary.terms("when if after is are was gets not")
_PUT_BACK = re.compile(
    r"(?:re-?(?:appl(?:y|ied)|land(?:ed)?):? |revert\W+revert |revert\^2 )[\"'\u201c]",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"(?:ix(?:e[sd])?|esolve[sd]?):? (?:issue )?(?:#\d|https?://|[A-Z]+-\d)")


class MessageScore(NamedTuple):
    """The points that a message earned, and the signs that earned them."""

    points: int
    signs: tuple[str, ...] = ()


_OTHER_KIND = MessageScore(-2 * FIX_POINTS)
_REVERT = MessageScore(FIX_POINTS + 1, ("revert",))
_DECLARED_FIX = MessageScore(2 * FIX_POINTS, ("fix:",))


@lru_cache(maxsize=64)  # A change is judged with its tracker, and then for its features without.
def read_message(message: str) -> MessageScore:
    """Weigh one message, with no knowledge of the diff."""
    subject, body, branch = message_parts(message)
    subject = subject[:_SUBJECT_CHARACTERS].replace("\uff1a", ":")
    kind, labels, sentence = read_heading(subject)
    reverts = is_revert(subject)
    if not reverts and (again := _PUT_BACK.match(sentence)):
        # It is the same work as before. Its body tells why that work was reverted.
        return read_message(sentence[again.end() :])
    if kind is WorkType.OTHER and not reverts:
        return _OTHER_KIND
    if kind is WorkType.UPDATE:
        sentence = re.sub(r"(?i)\bfix(?:e[sd])? #", "#", sentence)
    words = read_words(sentence)
    if (
        not CHORE_WORDS.isdisjoint(words)
        and vocabulary.FAILURES.isdisjoint(words)
        and is_only_a_chore(sentence, is_declared_fix=kind is WorkType.FIX)
    ):
        return _OTHER_KIND
    if reverts:
        return _REVERT
    if kind is WorkType.FIX:
        return _DECLARED_FIX

    points = 0
    other_work = vocabulary.OTHER_WORK.intersection(words)
    if other_work and not _opens_with_a_repair(words):
        # "Fixes #12: add an option" only closes an issue, which may be of any kind.
        points = -4 if len(other_work) > 1 or _CLOSES.search(subject) else -2
    if other_work and _is_an_addition(words):
        # Any failure that it names is the topic of the feature.
        words = sorted(vocabulary.HINTS.intersection(words))[:1]
    elif labels:
        words += read_words(labels)
    if branch and read_heading(branch).kind is WorkType.FIX:
        words.append("fix")
    signs = []
    if found := _SIGNS.intersection(words):
        for terms, worth in _WORTH:
            if named := found & terms:
                points += worth
                signs += sorted(named)
        hints = sorted(found & vocabulary.HINTS)[:2]
        points += 2 * len(hints)
        signs += hints
    if body:
        trouble = _trouble_in(body[:_BODY_CHARACTERS])[:2]
        points += 2 * len(trouble)
        signs += [sign for sign in trouble if sign not in signs]
    return MessageScore(points, tuple(signs))


def message_verdict(change: Change, shape: DiffShape) -> Verdict | None:
    """The verdict if the change's messages and diff make it a fix, and else None."""
    bonus = _shape_points(shape)
    own = read_message(change.message)
    if own.points + bonus >= FIX_POINTS:
        return Verdict(True, Basis.MESSAGE, ", ".join(own.signs))
    if own.points < 0 or not change.merged:
        return None
    # A feature branch holds fixes to itself too, so half of the real work must be fixes.
    readings = [(merged.commit, read_message(merged.message)) for merged in lasting_commits(change)]
    work = sum(reading is not _OTHER_KIND for _, reading in readings)
    fixes = [(commit, found) for commit, found in readings if found.points + bonus >= FIX_POINTS]
    if fixes and 2 * len(fixes) >= work:
        commit, reading = fixes[0]
        return Verdict(True, Basis.MESSAGE, ", ".join(reading.signs), inner_commit=commit)
    return None


def _shape_points(shape: DiffShape) -> int:
    """Points for the diff's shape: fixes are usually small, tested and add no file."""
    lines = shape.code_added + shape.code_deleted
    if lines > 400 or shape.code_files > 15:
        return -4
    if shape.new_files or lines > 150:
        return -2
    return 2 if shape.test_files and lines <= 30 else 0


def _is_an_addition(words: list[str]) -> bool:
    """True of "Add a crash screen", but not of "Add a lock to avoid a crash"."""
    verb_is_last = words[-1] == "added" and _CIRCUMSTANCES.isdisjoint(words)
    adds = verb_is_last or words[0] in vocabulary.CREATIONS
    return adds and vocabulary.PURPOSES.isdisjoint(words)


def _opens_with_a_repair(words: list[str]) -> bool:
    """True of "Fix the log option", but not of "Fix for SHOP-12: log the options"."""
    return words[0] in vocabulary.REPAIRS and not any(map(str.isdigit, words[1:4]))


def _trouble_in(body: str) -> list[str]:
    # The items of a squashed branch mostly mend that branch's own mistakes.
    prose = body.partition("\n* ")[0].partition("Signed-off-by")[0]
    trouble = _TROUBLE.find(prose)
    return ["closes an issue", *trouble] if _CLOSES.search(body) else trouble
