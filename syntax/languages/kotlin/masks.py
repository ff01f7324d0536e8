"""The syntax of Kotlin that its grammar lacks."""

import re

from faultcast.syntax.languages.masking import NAME, Mask

# The first group of each is hidden.
_UNKNOWN = [
    re.compile(pattern)
    for pattern in (
        # A guard in a branch of `when`: `is Cat if cat.isHungry ->`
        rb"\n[ \t]*+(?:(?:!?is|!?in) )?[\w.\"<>*?]++[ \t]++(if\b(?:[^\n{}-]|-(?!>)){1,300}+)->",
        # Context parameters, above a declaration.
        rb"\n[ \t]*+(context\((?:[^()]|\([^()]*+\)){1,300}+\))\s++"
        rb"(?=@|(?:[a-z]++ ){0,6}(?:fun|val|var)\b)",
        # A nested class's primary constructor, on a line of its own.
        rb"\n[ \t]++(?:[a-z]++ ){0,4}class [\w<>, :]{1,200}+\r?\n\s*+"
        rb"((?:@?[\w.]++\s++){0,4}?constructor\((?:[^()]|\([^()]*+\)){0,2000}+\))",
    )
]
# The grammar may take an annotation's argument for a statement, so the two are read as one name.
_ANNOTATION = re.compile(rb"\n[ \t]*+@([\w.]++\([\w.]++::class\))")
# Before a string, dollars say how a template starts in it.
_DOLLARS = re.compile(rb'(?<!\$)\$\$++(?=")')


def kotlin_masks(_: bytes, code: bytes) -> list[Mask]:
    masks = [Mask(*found.span(1)) for pattern in _UNKNOWN for found in pattern.finditer(code)]
    masks += [Mask(*found.span(1), NAME) for found in _ANNOTATION.finditer(code)]
    return masks + [Mask(*found.span()) for found in _DOLLARS.finditer(code)]
