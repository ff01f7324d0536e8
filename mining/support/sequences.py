"""Compares two sequences, such as the parts of two paths or the characters of two texts."""

from collections.abc import Iterable
from itertools import takewhile
from operator import eq


def shared_start(one: Iterable[str], other: Iterable[str]) -> int:
    """The number of leading items that the two have in common."""
    return sum(takewhile(bool, map(eq, one, other)))
