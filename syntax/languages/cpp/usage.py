"""C++ shares its rules for names with C, since the two include each other's headers."""

from faultcast.syntax.languages.c.usage import RULES

__all__ = ["RULES"]
