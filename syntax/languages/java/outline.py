"""The types that a file declares, with their fields and methods.

Members are told apart by their headers and braces alone. That takes a fraction of a parser's time,
and a syntax error, new syntax or a very deep expression inside one method hides no other.
"""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import Struct, field

from faultcast.syntax.languages.java.lexical import DOTTED, LETTER, WORD, last_word

MAX_TYPE_NESTING = 32

_TYPE_HEADER = re.compile(rb"(?<![\w$\x80-\xff.])(class|interface|enum|record) (%b)" % WORD)
_LOCAL_TYPE = re.compile(_TYPE_HEADER.pattern + rb"(?<! instanceof)[^;{}=]{0,1000}+(?=\{)")
_TYPE_KEYWORD = re.compile(rb" (?<=lass |enum |face |cord )")  # by their ends, which is quick
_IMPLIED_SUPERCLASS = {b"enum": "java.lang.Enum", b"record": "java.lang.Record"}
_EXTENDS = re.compile(rb" ?extends (%b)" % DOTTED)
_IS_BRACE = bytes(c in b"{}" for c in range(256))
_HEADER = re.compile(rb"([^=;{(]*+)(\([^=;{]*+)?([=;{])")
_STATEMENT_END = re.compile(rb"[;{]")
_AFTER_A_VALUE = re.compile(rb"(?!instanceof )%b|\Z" % LETTER)
_IN_CONSTANTS = re.compile(rb"[(){,;]")
_BRACKETS = re.compile(rb"([()\[\]{}<>])")
_DECLARATOR = re.compile(rb"(?<!%b)(%b) ?(?:[=,;]|\Z)" % (LETTER, WORD))
_FURTHER_DECLARATOR = re.compile(rb",(%b)(?:\[\])*+(?=[=,;])" % WORD)
_VALUE_BRACKETS = re.compile(rb"([()\[\]{}])")
_TYPE_ARGUMENTS = re.compile(rb"<[\w$\x80-\xff.,? ]*+>")
_OPEN, _COMMA = b"{,"


class TypeOutline(Struct):
    """One named type. Top-level fields and methods belong to a type with an empty name."""

    name: str  # with the names of the types around it: "Outer.Inner"
    simple_name: bytes = b""
    header: bytes = b""  # from its keyword to its body
    fields: set[bytes] = field(default_factory=set)
    constants: set[bytes] = field(default_factory=set)  # of an enum
    methods: dict[int, bytes] = field(default_factory=dict)  # names, by place in `members`
    members: list[bytes] = field(default_factory=list)  # all its code but the nested types
    nested: list["TypeOutline"] = field(default_factory=list)
    code: bytes = b""  # the members, one a line
    local_types: Sequence[tuple[bytes, bytes]] = ()


def outline_types(code: bytes) -> list[TypeOutline]:
    """The types in squeezed code without annotations, each before those nested in it."""
    closers = _closing_braces(code)
    types = [TypeOutline("")]
    pending = [(types[0], 0, len(code))]
    for owner, at, end in pending:  # grows as we go
        while found := _HEADER.match(code, at, end):
            header, parameters, mark = found.groups()
            start, stop = at, found.end() - 1
            at = closers[stop] + 1 if mark == b"{" else _statement_end(code, stop, end, closers)
            may_be_type = mark == b"{" and (not parameters or header.find(b"record ") >= 0)
            named = _TYPE_HEADER.search(header) if may_be_type else None
            if named and owner.name.count(".") + 1 < MAX_TYPE_NESTING:
                declared = _declared_type(owner, named[2], code[start + named.start() : stop])
                types.append(declared)
                body, body_end = stop + 1, closers[stop]
                if named[1] == b"enum":
                    body, bodies = _read_constants(declared, code, body, body_end, closers)
                    pending += [(declared, brace + 1, closers[brace]) for brace in bodies]
                pending.append((declared, body, body_end))
                continue
            text = code[start:at]
            if parameters and not named:
                owner.methods[len(owner.members)] = last_word(header)
            elif mark != b"{":
                owner.fields.update(_field_names(header, text))
            elif owner.header.startswith(b"record ") and last_word(header) == owner.simple_name:
                # A compact constructor has the record's components as its parameters.
                owner.methods[len(owner.members)] = owner.simple_name
                text = header + _components(owner.header) + code[stop:at]
            owner.members.append(text)
    for declared in types:
        declared.code = b"\n".join(declared.members)
        declared.local_types = local_types(declared.code)
    return types


def local_types(code: bytes) -> list[tuple[bytes, bytes]]:
    """The name and the header of each type that members' code declares."""
    if not _TYPE_KEYWORD.search(code):
        return []
    return [(found[2], found[0]) for found in _LOCAL_TYPE.finditer(code)]


def superclass(header: bytes) -> str:
    """As written, without type arguments. Empty for an interface, or if there is none."""
    keyword, _, rest = header.partition(b" ")
    if keyword != b"class":
        return _IMPLIED_SUPERCLASS.get(keyword, "")
    if b"<" in rest:
        rest = outside_brackets(rest).replace(b" .", b".")
    found = _EXTENDS.match(rest, max(0, rest.find(b" ")))
    return found[1].decode() if found else ""


def outside_brackets(text: bytes, brackets: re.Pattern[bytes] = _BRACKETS) -> bytes:
    """With a space for each outermost pair of brackets and its content."""
    pieces = brackets.split(text)
    kept, depth = pieces[:1], 0
    for bracket, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        depth += 1 if bracket in b"([{<" else -1
        if depth <= 0:
            kept.append(piece)
    return b" ".join(kept)


def _closing_braces(code: bytes) -> dict[int, int]:
    """Where each brace is closed, which is at the end if it never is."""
    closers, unclosed = {}, []
    for at in np.frombuffer(code.translate(_IS_BRACE), np.bool_).nonzero()[0].tolist():
        if code[at] == _OPEN:
            unclosed.append(at)
        elif unclosed:
            closers[unclosed.pop()] = at
    return closers | dict.fromkeys(unclosed, len(code))


def _statement_end(code: bytes, at: int, end: int, closers: dict[int, int]) -> int:
    while found := _STATEMENT_END.search(code, at, end):
        if found[0] == b";":
            return found.end()
        at = closers[found.start()] + 1
        if _AFTER_A_VALUE.match(code, at):  # the semicolon is missing
            return at
    return end


def _declared_type(owner: TypeOutline, name: bytes, header: bytes) -> TypeOutline:
    declared = TypeOutline(f"{owner.name}.{name.decode()}".removeprefix("."), name, header)
    if header.startswith(b"record "):
        components = _components(header)[1:-1]
        declared.fields.update(_DECLARATOR.findall(outside_brackets(components)))
    owner.nested.append(declared)
    return declared


def _components(record_header: bytes) -> bytes:
    return record_header[record_header.find(b"(") : record_header.find(b")") + 1]


def _read_constants(
    enum: TypeOutline, code: bytes, at: int, end: int, closers: dict[int, int]
) -> tuple[int, list[int]]:
    """Notes the constants. Gives the place where other members start, and each body's brace."""
    bodies, start, depth, mark = [], at, 0, b""
    while depth or mark != b";":
        found = _IN_CONSTANTS.search(code, at, end)
        mark, stop = (found[0], found.start()) if found else (b";", end)
        depth = max(0, depth + (mark == b"(") - (mark == b")")) if found else 0
        at = closers[stop] + 1 if mark == b"{" else stop + 1
        if not depth and mark != b")":
            name, _, arguments = code[start:stop].partition(b"(")
            enum.constants.add(name)
            enum.members.append(b"(%b;" % arguments)
            if mark == b"{":
                bodies.append(stop)
            start = at
    enum.constants.discard(b"")
    return at, bodies


def _field_names(header: bytes, text: bytes) -> list[bytes]:
    if _COMMA not in text:
        return [last_word(header.rstrip(b"[]"))] if header else []
    further = []
    if _FURTHER_DECLARATOR.search(text, len(header)):
        values = _TYPE_ARGUMENTS.sub(b"()", outside_brackets(text[len(header) :], _VALUE_BRACKETS))
        further = _FURTHER_DECLARATOR.findall(values.replace(b" ", b""))
    if _COMMA not in header:
        return [last_word(header.rstrip(b"[]")), *further]
    return [*_DECLARATOR.findall(b" ".join(outside_brackets(header).split())), *further]
