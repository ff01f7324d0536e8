"""Tells a subject that only mends a typo, a test or the build from one that has such a word."""

import re

from faultcast.mining.fixes import vocabulary
from faultcast.mining.fixes.vocabulary import terms
from faultcast.mining.fixes.words import read_words

CHORE_WORDS = vocabulary.CHORES | vocabulary.CHORE_NOUNS | vocabulary.BARE_CHORES

_CLAUSE_END = re.compile(r"[.;,] | and | with | plus | \+ ")
_MENDING = vocabulary.REPAIRS | vocabulary.SYMPTOMS
_CONSEQUENCES = terms("causes caused causing breaks broke prevents prevented preventing")
_PLACES = terms("in for")
_PHRASE_ENDS = _PLACES | terms("""
    on of to from at by about after before when while if with without that which so as due under
    introduced caused reported found again throughout across within around is are was fails
""")
# May stand beside a chore's noun and leave it one.
_FILLERS = _MENDING | terms("""
    a an the some more few several all minor small other update updated remove add added missing
    unused unit integration compiler maven gradle windows up two three number lot lots
""")
_ENDINGS = vocabulary.REPAIRS | terms("""
    failure failures error errors issue issues problem problems case cases suite suites link links
    string strings header headers comment comments example examples builds breakage breakages
""")  # fmt: skip


def is_only_a_chore(sentence: str, *, is_declared_fix: bool) -> bool:
    """True of "Fix typo", but not of "Fix the parser and add a test" or "Fix the doc id"."""
    found = False
    for number, clause in enumerate(_CLAUSE_END.split(sentence)):
        words = read_words(clause)
        if _names_a_chore(words, is_declared_fix):
            found = True
        elif (is_declared_fix and number == 0) or not _MENDING.isdisjoint(words):
            return False
    return found


def _names_a_chore(words: list[str], is_declared_fix: bool) -> bool:
    if "typo" in words and not _CONSEQUENCES.isdisjoint(words):
        return False
    if not is_declared_fix and not vocabulary.CHORES.isdisjoint(words):
        return True
    phrase: list[str] = []
    counts = True  # the first phrase names what was mended, and "in the tests" says where
    for word in [*words, "in"]:
        if word not in _PHRASE_ENDS:
            phrase.append(word)
            continue
        counts = counts or not vocabulary.REPAIRS.isdisjoint(phrase)
        if counts and _is_a_chore(phrase, is_declared_fix):
            return True
        counts = word in _PLACES or (counts and _FILLERS.issuperset(phrase))
        phrase = []
    return False


def _is_a_chore(phrase: list[str], is_declared_fix: bool) -> bool:
    if not vocabulary.CHORES.isdisjoint(phrase):
        return True
    # These plurals never describe a further noun.
    end = next((at + 1 for at, word in enumerate(phrase) if word in ("tests", "warnings")), None)
    words = [word for word in phrase[:end] if word.isalpha()]
    while words and words[-1] in _ENDINGS and not CHORE_WORDS.isdisjoint(words[:-1]):
        words.pop()
    if not words or words[-1] not in CHORE_WORDS:
        return False
    if is_declared_fix or words[-1] in vocabulary.BARE_CHORES:
        return all(word in _FILLERS or word in CHORE_WORDS for word in words)
    return True
