"""Finds the methods and constructors that squeezed code calls or refers to."""

import re

from faultcast.syntax.languages.java.lexical import DOTTED, LETTER, WORD, keeping, last_word
from faultcast.syntax.languages.java.outline import TypeOutline
from faultcast.syntax.languages.java.type_uses import KEYWORDS

_ARGUMENTS = rb"<[^;(){}=]{0,500}>"
_DECLARATION = re.compile(
    rb"[ >\];{}](?<!\bnew )%b(?=\([^(){};]*+\)(?:\[\])*+(?:\{|throws |implements ))" % WORD
)
_BLOCK_IN_A_VALUE = re.compile(rb"\}[;),.:]")
_GENERIC_CREATION = re.compile(rb"new (?<!%bnew )(%b)%b\(" % (LETTER, DOTTED, _ARGUMENTS))
_REFERENCE = re.compile(rb"::(?:%b)?(%b)" % (_ARGUMENTS, WORD))
_CHAINS = keeping(b"(.#")
_NOT_CALLS = (KEYWORDS - {b"super"}) | {b""}
_DOT, _PARENTHESIS = b".("
_LOOK_BACK = 300


def without_inner_declarations(declared: TypeOutline) -> bytes:
    """The type's code, less the names that its anonymous and local classes give their methods."""
    if declared.local_types or _BLOCK_IN_A_VALUE.search(declared.code):
        return _DECLARATION.sub(b" ;", declared.code)
    return declared.code


def read_chains(code: bytes) -> set[bytes]:
    """Dotted words such as `a.b.c`. "(" ends one that is called, and "#" one before a word."""
    code = code.replace(b" instanceof", b";").replace(b" ", b"# ")
    return set(code.translate(_CHAINS).replace(b"(", b"( ").split())


def called_names(code: bytes, chains: set[bytes]) -> set[bytes]:
    """A constructor goes by its class's name, and the superclass's by `super`."""
    called = chains - {b"yield("}  # with no dot before it, that is the statement
    names = {call[call.rfind(_DOT) + 1 : -1] for call in called if call[-1] == _PARENTHESIS}
    names.update(map(last_word, _GENERIC_CREATION.findall(code)))
    for found in _REFERENCE.finditer(code):
        before = code[max(0, found.start() - _LOOK_BACK) : found.start()]
        names.add(_created(before) if found[1] == b"new" else found[1])
    return names - _NOT_CALLS


def _created(before: bytes) -> bytes:
    """`C` from the text before `::new` in `a.C<D>::new`. An array has no constructor."""
    depth = 0
    while before.endswith(b">") or (depth and before):
        depth += before.endswith(b">") - before.endswith(b"<")
        before = before[:-1]
    return last_word(before)
