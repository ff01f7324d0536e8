"""Lack of cohesion (LCOM): how few of a type's methods name a common field."""

import re
from collections import defaultdict

from faultcast.syntax.languages.java.lexical import LETTERS, WORD, keeping, last_word
from faultcast.syntax.languages.java.outline import TypeOutline
from faultcast.syntax.languages.java.variables import free_names

_MARKED_WORDS = keeping(b"(.@\n")
_VARIABLE = re.compile(rb"(?:<[^;(){}=]{0,200}?>|\[\]| )++(%b)" % WORD)
_INFERRED = re.compile(rb"var (%b)=(?:new |\()(%b)" % (WORD, WORD))
_MEMBER = re.compile(rb"\.(%b)(?!\()" % WORD)
_INDEX = re.compile(rb"(?:\[[^\[\]]*+\])+\Z")
_THIS = ord("@")
_LOOK_BACK = 100


def lack_of_cohesion(declared: TypeOutline) -> int:
    """Pairs of methods that share no field, less pairs that share one; at least 0."""
    count = len(declared.methods)
    sharing = 0
    if declared.fields and count > 1:
        used = _fields_used(declared)
        users: defaultdict[bytes, int] = defaultdict(int)  # one bit for each method
        for position, names in enumerate(used):
            for name in names:
                users[name] |= 1 << position
        for names in used:
            partners = 0
            for name in names:
                partners |= users[name]
            sharing += max(0, partners.bit_count() - 1)  # each pair twice
    return max(0, count * (count - 1) // 2 - sharing)


def _fields_used(declared: TypeOutline) -> list[set[bytes]]:
    """For each method that may use any, as `x`, as `this.x` (marked `@x`) or as `other.x`."""
    fields = declared.fields
    wanted = {mark + name for name in fields for mark in (b"", b"@", b".")}
    code = declared.code.replace(b"this.", b"@").replace(b"::", b"::_").translate(_MARKED_WORDS)
    lines = code.replace(b".", b" .").replace(b".@", b"@").replace(b"(", b"( ").split(b"\n")
    instances = None
    used = []
    for at in declared.methods:
        if not (found := wanted.intersection(lines[at].split())):
            continue
        text = declared.members[at]
        marked = found - fields
        names = {word[1:] for word in marked if word[0] == _THIS} if marked else set()
        if plain := found - marked - names:
            names |= free_names(text, plain, is_one_method=True)
        if marked and not names.issuperset([word[1:] for word in marked]):
            instances = instances or _instances(declared)
            names |= _members_of(instances, text) & fields
        used.append(names)
    return used


def _instances(declared: TypeOutline) -> set[bytes]:
    """The type's own name, and the variables that have the type."""
    name, code = declared.simple_name or b"this", declared.header + b";" + declared.code
    names = {name, *(it for it, kind in _INFERRED.findall(code) if kind == name)}
    at = 0
    while (at := code.find(name, at + 1)) > 0:
        if code[at - 1] not in LETTERS and (found := _VARIABLE.match(code, at + len(name))):
            names.add(found[1])
    return names


def _members_of(instances: set[bytes], code: bytes) -> set[bytes]:
    """What follows one of the instances, or a cast, call or lambda parameter of unknown type."""
    members = set()
    untyped = {last_word(before) for before in code.split(b"->")[:-1]} - {b""}
    for found in _MEMBER.finditer(code):
        before = _INDEX.sub(b"", code[max(0, found.start() - _LOOK_BACK) : found.start()])
        receiver = last_word(before)
        if before.endswith(b")") or receiver in instances or receiver in untyped:
            members.add(found[1])
    return members
