"""Finds the simple names that stand for types which a file does not declare itself."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set

from faultcast.syntax.languages.java.lexical import DOTTED, LETTER, WORD, keeping
from faultcast.syntax.languages.java.outline import TypeOutline, local_types, outside_brackets
from faultcast.syntax.languages.java.variables import free_names

KEYWORDS = frozenset(
    b"""abstract assert boolean break byte case catch char class continue default do double else
    extends final finally float for if implements instanceof int interface long native new private
    protected public return short static strictfp super switch synchronized this throw throws
    transient try void volatile while""".split()
)
NO_TYPES = KEYWORDS | {b"enum", b"permits", b"record", b"sealed", b"var", b"when", b"yield"}
_TYPE_TEXT = rb"(?:[\w$\x80-\xff.,? \[\]]++|&(?!&))*+"
_ARGUMENTS = (rb"<%b(?:" % _TYPE_TEXT) * 8 + rb"(?!)" + (rb"%b)*+>" % _TYPE_TEXT) * 8
_GENERIC = re.compile(rb"<(?<!<<)(%b)" % _ARGUMENTS[1:])
# Stretches that hold nothing but types. Each pattern starts with a literal, to be found quickly.
_STRETCHES = [
    re.compile(pattern)
    for pattern in (
        rb"new (?<!%bnew )(%b)" % (LETTER, DOTTED),
        rb"instanceof (?:final )?(%b)" % DOTTED,
        rb"catch\(([\w$\x80-\xff.| ]*) %b\)" % WORD,
        rb"\((?:(?<!%b\()|(?<=return\()|(?<=throw\()|(?<=case\()|(?<=yield\())"  # a cast
        rb"(%b(?:&%b)*+)\)(?=[\w$\x80-\xff(!~])(?!instanceof )" % (LETTER, DOTTED, DOTTED),
    )
]
_TYPE_LIST = re.compile(
    rb"s (?:(?<=extends )|(?<=implements )|(?<=throws )|(?<=permits ))(?=([\w$\x80-\xff.,\[\]]++))"
)
_GENERIC_METHOD = re.compile(
    rb"<(?:(?<![^;{}\n]<)|(?<=static<)|(?<=public<)|(?<=private<)|(?<=protected<)|(?<=final<)"
    rb"|(?<=default<)|(?<=abstract<)|(?<=synchronized<)|(?<=native<))(%b)" % _ARGUMENTS[1:]
)
_GENERIC_TYPE = re.compile(rb"[a-z]++ %b<(%b)" % (WORD, _ARGUMENTS[1:]))
_WORDS = keeping(b"")
_AFTER_A_DOT = re.compile(rb"\.%b" % DOTTED)
# With the character after it, which is a dot or a colon unless the name is surely a type's.
_CAPITALISED = re.compile(
    rb"[A-Z$_\x80-\xff](?<![\w$\x80-\xff.].)%b*+(?:\.|:(?=:)|\[(?=\])| (?!instanceof|when\b))"
    % LETTER
)


def used_types(top: TypeOutline, imported: set[bytes], alone: Set[bytes]) -> set[bytes]:
    """`imported` holds the names of the static imports.

    `alone` holds at least the words that stand somewhere with no dot, as every variable does.
    """
    used: set[bytes] = set()
    pending = [(top, set[bytes](), imported)]
    for declared, outer_types, outer_fields in pending:  # grows as we go
        parameters = _type_parameters(declared.header)
        own = outer_types | parameters | {inner.simple_name for inner in declared.nested}
        fields = outer_fields | declared.fields | declared.constants
        if declared.header.startswith(b"record "):
            used |= named_types(declared.header, fields, alone) - own
        elif declared.header:  # only types and keywords, and its members are not yet in scope
            used |= _heads(declared.header) - outer_types - parameters - {declared.simple_name}
        for code, local in _by_local_types(declared):
            used |= named_types(code, fields, alone) - own - local
        pending += [(nested, own, fields) for nested in declared.nested]
    return used - NO_TYPES


def named_types(code: bytes, fields: Set[bytes], alone: Set[bytes]) -> set[bytes]:
    """Names that stand where only a type can, and those before a dot that are no variable."""
    stretches = [found for pattern in _STRETCHES for found in pattern.findall(code)]
    pieces = _GENERIC.split(code)
    plain = b"[]".join(pieces[::2])
    stretches += pieces[1::2] + _TYPE_LIST.findall(plain)
    capitalised = set(_CAPITALISED.findall(plain))
    names = _heads(b" ".join(stretches))
    names.update([name[:-1] for name in capitalised if name[-1] in b" ["])
    qualifiers = {name[:-1] for name in capitalised}.difference(names, fields)
    doubtful = qualifiers & alone
    if doubtful:
        qualifiers -= doubtful - free_names(b";" + code, doubtful, is_one_method=False)
    return names | qualifiers


def _heads(code: bytes) -> set[bytes]:
    return set(_AFTER_A_DOT.sub(b"", code).translate(_WORDS).split())


def _by_local_types(declared: TypeOutline) -> Iterator[tuple[bytes, set[bytes]]]:
    """The type's code in pieces, each with the type parameters and classes that it declares."""
    if not declared.local_types and not _GENERIC_METHOD.search(declared.code):
        if declared.code:
            yield declared.code, set()
        return
    pieces = defaultdict(list)
    for member in declared.members:
        pieces[frozenset(_own_types(member, bool(declared.local_types)))].append(member)
    yield from ((b"\n".join(texts), set(own)) for own, texts in pieces.items())


def _own_types(code: bytes, has_classes: bool) -> set[bytes]:
    own = {name for listed in _GENERIC_METHOD.findall(code) for name in _first_words(listed)}
    for name, header in local_types(code) if has_classes else ():
        own |= {name, *_type_parameters(header)}
    return own


def _type_parameters(header: bytes) -> set[bytes]:
    found = _GENERIC_TYPE.match(header)
    return _first_words(found[1]) if found else set()


def _first_words(parameters: bytes) -> set[bytes]:
    """`K` and `V` from `K extends A<B,C>,V>`."""
    return {
        parameter.partition(b" ")[0] for parameter in outside_brackets(parameters[:-1]).split(b",")
    }
