"""The types that a file declares, with their fields and methods.

Statements are most of a file and most of the parser's time, and no declaration of interest is
among them. So blocks are emptied before parsing, which also keeps a syntax error, new syntax or a
very deep expression inside one method from hiding the others.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from tree_sitter import Node

from faultcast.mining.languages.java.language import LANGUAGE

MAX_TYPE_NESTING = 32

_METHOD_KINDS = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "annotation_type_element_declaration",
)
_TYPE_KINDS = (
    "class_declaration",
    "enum_declaration",
    "record_declaration",
    "interface_declaration",
    "annotation_type_declaration",
)
_FIELD_KINDS = ("field_declaration", "constant_declaration", "local_variable_declaration")
_WRAPPER_KINDS = ("enum_body_declarations", "ERROR")

_BRACE = re.compile(rb"[{}]")
_TYPE_KEYWORD = re.compile(rb" (class|interface|enum|record) [^=;,)]")
_PUNCTUATION_TO_SPACES = bytes.maketrans(b"@;)", b"   ")
_ANNOTATION_OR_ARGUMENTS = re.compile(rb"@[\w.$]+(?:\([^()]*\))? ?|<.*")
_OPEN = ord("{")


@dataclass(frozen=True, slots=True)
class TypeOutline:
    """One named type. Top-level fields and methods belong to a type with an empty name."""

    name: str  # with the names of the types around it: "Outer.Inner"
    superclass: str  # as written, or empty
    fields: set[bytes] = field(default_factory=set)
    methods: list[tuple[bytes, bytes]] = field(default_factory=list)  # name and body
    constants: list[bytes] = field(default_factory=list)  # of an enum


@dataclass(frozen=True, slots=True)
class _Skeleton:
    """Code with its blocks emptied, and the way back to their contents."""

    code: bytes
    text: bytes
    cuts: list[int]  # offsets in `text`
    removed: list[int]  # bytes removed before the first cut, the second...

    def full_text(self, node: Node | None) -> bytes:
        if node is None:
            return b""
        start, end = node.byte_range
        start += self.removed[bisect_right(self.cuts, start)]
        return self.code[start : end + self.removed[bisect_right(self.cuts, end)]]

    def name_of(self, node: Node) -> bytes:
        name = node.child_by_field_name("name")
        return self.text[name.start_byte : name.end_byte] if name else b""


def outline_types(code: bytes) -> list[TypeOutline]:
    """The types in squeezed code, each before those nested in it. The first has the empty name."""
    skeleton = _empty_blocks(code)
    types = [TypeOutline("", superclass="")]
    pending = [(LANGUAGE.parse(skeleton.text).root_node, types[0])]
    for body, owner in pending:  # grows as we go
        for member in body.named_children:
            kind = member.type
            if kind in _METHOD_KINDS:
                statements = skeleton.full_text(member.child_by_field_name("body"))
                owner.methods.append((skeleton.name_of(member), statements))
            elif kind in _FIELD_KINDS:
                declarators = member.children_by_field_name("declarator")
                owner.fields.update(map(skeleton.name_of, declarators))
            elif kind in _WRAPPER_KINDS:
                pending.append((member, owner))
            elif kind == "enum_constant":
                owner.constants.append(skeleton.name_of(member))
                if inside := member.child_by_field_name("body"):
                    pending.append((inside, owner))
            elif kind in _TYPE_KINDS and owner.name.count(".") + 1 < MAX_TYPE_NESTING:
                types.append(_declared_type(member, owner, skeleton))
                if inside := member.child_by_field_name("body"):
                    pending.append((inside, types[-1]))
    return types


def _declared_type(node: Node, owner: TypeOutline, skeleton: _Skeleton) -> TypeOutline:
    name = f"{owner.name}.{skeleton.name_of(node).decode(errors='replace')}".removeprefix(".")
    extends = skeleton.full_text(node.child_by_field_name("superclass")).removeprefix(b"extends")
    superclass = _ANNOTATION_OR_ARGUMENTS.sub(b"", extends).strip().decode(errors="replace")
    declared = TypeOutline(name, superclass)
    if components := node.child_by_field_name("parameters"):  # of a record
        declared.fields.update(map(skeleton.name_of, components.named_children))
    return declared


def _empty_blocks(code: bytes) -> _Skeleton:
    """Empty every block but the bodies of types and what stands directly in an enum."""
    code += b"}" * (code.count(b"{") - code.count(b"}"))
    pieces: list[bytes] = []
    cuts, removed = [], [0]
    kept: list[bytes | None] = [None]  # the keyword of each open block that we keep
    keyword = None  # seen, and waiting for its body
    depth = 0  # inside a block that is being emptied
    copied = header_start = parentheses = 0
    for brace in _BRACE.finditer(code):
        at = brace.start()
        opens = code[at] == _OPEN
        if depth:
            depth += 1 if opens else -1
            if not depth:
                pieces.append(code[copied:header_start])
                cuts.append(header_start - removed[-1])
                removed.append(removed[-1] + at - header_start)
                copied, header_start = at, at + 1
            continue
        header, header_start = code[header_start:at], at + 1
        if not opens:
            del kept[max(1, len(kept) - 1) :]
            continue
        if found := _TYPE_KEYWORD.findall(b" " + header.translate(_PUNCTUATION_TO_SPACES)):
            keyword, parentheses = found[-1], 0
        if keyword:  # a record's header can hold an annotation's braces
            header = header.rpartition(keyword + b" ")[2]
            parentheses += header.count(b"(") - header.count(b")")
        if keyword and parentheses <= 0:
            kept.append(keyword)
            keyword = None
        elif kept[-1] == b"enum":
            kept.append(None)
        else:
            depth = 1
    return _Skeleton(code, b"".join([*pieces, code[copied:]]), cuts, removed)
