"""The syntax of C# that its grammar lacks."""

import re

from faultcast.syntax.languages.masking import Mask, match_brackets
from faultcast.syntax.languages.preprocessor import misplaced_directives, without_directives

_EXTENSION_BLOCK = re.compile(rb"\n[ \t]*+(extension[<(][^{};]{1,300}+\{)")


def csharp_masks(_: bytes, code: bytes) -> list[Mask]:
    return [*misplaced_directives(code, without_directives(code)), *_extension_masks(code)]


def _extension_masks(code: bytes) -> list[Mask]:
    """Without its header and braces, an `extension(Cart cart) { ... }` is a run of methods."""
    headers = list(_EXTENSION_BLOCK.finditer(code))
    closer_of = match_brackets(code).closer_of if headers else {}
    return [
        mask
        for header in headers
        if (closer := closer_of.get(header.end() - 1))
        for mask in (Mask(*header.span(1)), Mask(closer, closer + 1))
    ]
