"""The tokens that features count, as most languages spell them."""

import re

TOKEN_KINDS = (
    *("branches", "loops", "comparisons", "arithmetic", "assignments", "nulls", "exits"),
    *("handlers", "throws", "concurrency", "allocations", "public_members", "private_members"),
)

# A word, with the "(" that makes it a call or the "@" that makes it an annotation; or an operator.
TOKEN = re.compile(
    rb"""@?[A-Za-z_$][\w$]*+\(?|"(?:[^"\\\n]++|\\.)*+"?|'[^\n][^'\n]{0,5}'|\d[\w.]*+"""
    rb"|&&|\|\||->|[=!<>+*/|&-]=|\+\+|--|<<|[=+*/%&|^!\[{}-]| [<>?] "
)
# For languages in which single quotes and backticks make strings too.
TOKEN_WITH_QUOTES = re.compile(
    rb"""'(?:[^'\\\n]++|\\.)*+'?|`[^`\n]*+`?|[=!]==|=>|\?\?|\*\*|""" + TOKEN.pattern
)

_COMMON = {
    "branches": "if for while case catch && || if( for( while( catch( _?_",
    "loops": "for while for( while(",
    "comparisons": "== != <= >= _<_ _>_",
    "arithmetic": "+ - * / % ++ -- += -= *= /= << & | ^ |= &= [",
    "assignments": "= += -= *= /= |= &=",
    "exits": "return break continue return(",
    "handlers": "try catch finally try( catch(",
}


def token_kinds(**own: str) -> dict[bytes, list[int]]:
    """Each token's places in TOKEN_KINDS: the common ones and a language's `own`.

    An operator that needs spaces around it is written `_<_`.
    """
    places: dict[bytes, list[int]] = {}
    for place, kind in enumerate(TOKEN_KINDS):
        for token in f"{_COMMON.get(kind, '')} {own.get(kind, '')}".split():
            spelled = f" {token[1]} " if re.fullmatch(r"_\W_", token) else token
            places.setdefault(spelled.encode(), []).append(place)
    return places
