"""Counts a Java file's methods and calls, and lists the types that it declares and names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import or_

from faultcast.mining.languages.facts import DeclaredType, FileFacts
from faultcast.mining.languages.java.lexical import bare_code, count_lines, squeezed
from faultcast.mining.languages.java.outline import TypeOutline, outline_types

_WORD = rb"[\w$\x80-\xff]+"
_DOTTED = rb"[\w$\x80-\xff.]+"


def _after_keyword(keyword: bytes, rest: bytes) -> re.Pattern[bytes]:
    """Starting with the keyword itself, and only then looking behind, keeps the search fast."""
    return re.compile(rb"%s (?<![\w$.\x80-\xff]%s )%s" % (keyword, keyword, rest))


def _keeping(punctuation: bytes) -> bytes:
    """A table that turns all other punctuation into spaces."""
    kept = b"_$" + punctuation
    return bytes(c if c > 127 or chr(c).isalnum() or c in kept else 32 for c in range(256))


_PACKAGE = _after_keyword(b"package", rb"(%s) ?;" % _DOTTED)
_IMPORT = _after_keyword(b"import", rb"(static |module )?(%s\*?) ?;" % _DOTTED)
_CREATION = _after_keyword(b"new", rb"(%s) ?[(<]" % _DOTTED)
_METHOD_REFERENCE = re.compile(rb":: ?(%s)" % _WORD)
_WORDS, _CHAINS = _keeping(b"("), _keeping(b"(.@")
_NOT_CALLS = frozenset(
    b"assert case catch else for if return switch synchronized throw try when while yield".split()
) | {b"", b"this", b"do", b"new"}


def read_facts(source: bytes) -> FileFacts:
    code = bare_code(source)
    loc = count_lines(code)
    code = squeezed(code)
    package = _PACKAGE.search(code)
    imports = _IMPORT.findall(code)
    code = _IMPORT.sub(b"", _PACKAGE.sub(b"", code, count=1))

    types = outline_types(code)
    chains = set(_split(code.replace(b"@", b" @").replace(b"...", b" "), _CHAINS))
    created = set(_CREATION.findall(code))
    heads, names, qualified, calls = _sort_chains(chains)
    calls.update(_METHOD_REFERENCE.findall(code), (name.rpartition(b".")[2] for name in created))
    calls -= _NOT_CALLS
    for declared in types:
        calls.difference_update(declared.constants, (name for name, _ in declared.methods))
    wmc = sum(len(declared.methods) for declared in types)
    return FileFacts(
        loc=loc,
        wmc=wmc,
        rfc=wmc + len(calls),
        lcom=sum(map(_lack_of_cohesion, types)),
        package=package[1].decode() if package else "",
        types=tuple(DeclaredType(t.name, t.superclass) for t in types if t.name),
        imports=_sorted_text(
            name
            for kind, name in imports
            if kind != b"module " and (name.endswith(b"*") or name.rpartition(b".")[2] in heads)
        ),
        names=_sorted_text(names | {name for name in created if b"." not in name}),
        qualified=_sorted_text(qualified),
    )


def _split(code: bytes, table: bytes) -> list[bytes]:
    """Words, with a "(" left on those that it follows."""
    return code.translate(table).replace(b"(", b"( ").split()


def _sort_chains(chains: set[bytes]) -> tuple[set[bytes], set[bytes], set[bytes], set[bytes]]:
    """From chains such as `a.b.c(`: first words, possible types, dotted names and callees."""
    heads, names, qualified, calls = set(), set(), set(), set()
    for chain in chains:
        name = chain.strip(b"@(")
        head, dot, rest = name.partition(b".")
        if chain.endswith(b"(") and not chain.startswith(b"@"):
            calls.add(name.rpartition(b".")[2])
        if head and not head[:1].isdigit():
            heads.add(head)
            if dot or not head[:1].islower():
                names.add(head)
            if dot and head[:1].islower() and (b"." in rest or rest[:1].isupper()):
                qualified.add(name)
    return heads, names, qualified, calls


def _lack_of_cohesion(declared: TypeOutline) -> int:
    """Pairs of methods that share no field, less pairs that share one; at least 0."""
    count = len(declared.methods)
    sharing = 0
    if declared.fields and count > 1:
        used = [declared.fields.intersection(_split(body, _WORDS)) for _, body in declared.methods]
        users: defaultdict[bytes, int] = defaultdict(int)  # one bit for each method
        for position, names in enumerate(used):
            for name in names:
                users[name] |= 1 << position
        partners = (reduce(or_, map(users.__getitem__, names)) for names in used if names)
        sharing = sum(bits.bit_count() - 1 for bits in partners) // 2
    return max(0, count * (count - 1) // 2 - 2 * sharing)


def _sorted_text(names: Iterable[bytes]) -> tuple[str, ...]:
    return tuple(b" ".join(sorted(set(names))).decode().split())
