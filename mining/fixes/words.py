"""Turns a message's text into plain English words and known phrases."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from faultcast.mining.fixes import vocabulary
from faultcast.mining.fixes.translations import LATIN_WORDS, STEMS

_WORD_BYTES = bytes(
    byte if byte < 128 and chr(byte).isalnum() else ord(" ") for byte in bytes(range(256)).lower()
)
_PHRASES = {
    tuple(term.split("_")): term
    for terms in (
        vocabulary.REPAIRS,
        vocabulary.FAILURES,
        vocabulary.SYMPTOMS,
        vocabulary.HINTS,
        vocabulary.HARMLESS,
        vocabulary.CHORES,
        vocabulary.OTHER_WORK,
    )
    for term in terms
    if "_" in term
}
_FOREIGN = frozenset(LATIN_WORDS)
_PLAIN_LETTERS = str.maketrans("\u0142\u0131\u00f8\u0111", "liod", "\u2019")


def read_words(text: str) -> list[str]:
    """The words in order. A phrase follows its words, or replaces them if it is harmless."""
    words = _plain(text if text.isascii() else _in_ascii(text)).decode().split()
    if not _FOREIGN.isdisjoint(words):
        words = [LATIN_WORDS.get(word, word) for word in words]
    if _PHRASES.keys().isdisjoint(pairwise(words)):
        return words
    read = words[:1]
    for pair in pairwise(words):
        phrase = _PHRASES.get(pair, "")
        if phrase in vocabulary.HARMLESS:
            read[-1:] = [phrase]
        else:
            read += (pair[1], phrase) if phrase else pair[1:]
    return read


class TermFinder:
    """Looks for some English terms in a long text, which is faster than reading all its words."""

    def __init__(self, terms: frozenset[str]) -> None:
        self._by_first_word: dict[bytes, list[tuple[bytes, str]]] = {}
        for term in terms:
            spelled = f" {term.replace('_', ' ')} ".encode()
            self._by_first_word.setdefault(spelled.split()[0], []).append((spelled, term))
        self._first_words = frozenset(self._by_first_word)

    def find(self, text: str) -> list[str]:
        plain = b" %b " % _plain(text)
        return sorted(
            term
            for word in self._first_words.intersection(plain.split())
            for spelled, term in self._by_first_word[word]
            if spelled in plain
        )


def _plain(text: str) -> bytes:
    """The text in lower case, without apostrophes, and with spaces for other punctuation."""
    return text.encode("ascii", "ignore").translate(_WORD_BYTES, b"'")


def _in_ascii(text: str) -> str:
    """Known stems become English, accents go, and any other foreign word becomes "other"."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = _stems().sub(lambda stem: f" {STEMS[stem[0].replace(' ', '_')]} ", text)
    text = unicodedata.normalize("NFD", text).translate(_PLAIN_LETTERS)
    text = re.sub(r"[^\W\x00-\x7f]+", " other ", re.sub("[\u0300-\u036f]", "", text))
    return text.encode("ascii", "replace").decode()


@cache
def _stems() -> re.Pattern[str]:
    return re.compile("|".join(sorted(STEMS, key=len, reverse=True)).replace("_", " "))
