"""Counts a Java file's methods and calls, and lists the types that it declares and names."""

import re
from collections.abc import Iterable, Iterator

from faultcast.syntax.languages.facts import DeclaredType, FileFacts
from faultcast.syntax.languages.java.calls import (
    called_names,
    read_chains,
    without_inner_declarations,
)
from faultcast.syntax.languages.java.cohesion import lack_of_cohesion
from faultcast.syntax.languages.java.lexical import (
    ANNOTATION,
    DOTTED,
    PARENTHESES,
    WORD,
    bare_code,
    count_lines,
    squeezed,
)
from faultcast.syntax.languages.java.outline import TypeOutline, outline_types, superclass
from faultcast.syntax.languages.java.type_uses import NO_TYPES, used_types


def _after_keyword(keyword: bytes, rest: bytes) -> re.Pattern[bytes]:
    """Starting with the keyword itself, and only then looking behind, keeps the search fast."""
    return re.compile(rb"%s(?<![\w$.\x80-\xff]%s)\s++%s" % (keyword, keyword, rest))


_SPACED_NAME = rb"%b(?:\s*+\.\s*+(?:%b|\*))*+\s*+" % (WORD, WORD)
_PACKAGE = _after_keyword(b"package", rb"(%s);" % _SPACED_NAME)
_IMPORT = _after_keyword(b"import", rb"(?:(static|module)\s++)?(%s);" % _SPACED_NAME)
_ANNOTATION = re.compile(b"(%b)" % ANNOTATION)
_IN_ANNOTATIONS = re.compile(rb"@(%b)|[^\w$\x80-\xff.](%b)(?=\.|\[\])" % (WORD, WORD))
_RECORD = rb"%b(?:<[^;(){}]{0,200}>)?%b" % (DOTTED, PARENTHESES)
_RECORD_PATTERNS = [
    _after_keyword(b"instanceof", _RECORD),
    _after_keyword(b"case", rb"%b(?:,%b)*+" % (_RECORD, _RECORD)),
]
_GUARD = re.compile(rb"(case [\w$\x80-\xff.,<>?\[\] ]{1,300} when)\b ?")
_JUMP_LABEL = re.compile(rb" (?:(?<=\bbreak )|(?<=\bcontinue ))(%b)" % WORD)
_LABEL = re.compile(rb"(?<=[;{}:)])(%b):(?!:)" % WORD)
_QUALIFIED = re.compile(rb" ([a-z][^ .]*+\.(?:[A-Z][^ (#]*+|[^ .]++\.[^ (#]*+))")
_LOWER_CASE_TYPE = re.compile(rb" ([a-z][^ .#]*+)(?:#|(?=\.))")


def read_facts(source: bytes) -> FileFacts:
    code = bare_code(source)
    loc = count_lines(code)
    pieces = _ANNOTATION.split(code)
    code, annotations = b" ".join(pieces[::2]), _unspaced(b"".join(pieces[1::2]))
    before, *package = _PACKAGE.split(code, 1)
    parts = _IMPORT.split(before + package[1] if package else code)
    imports = list(zip(parts[1::3], _unspaced(b";".join(parts[2::3])).split(b";"), strict=False))
    types = outline_types(_simplified(squeezed(b" ".join(parts[::3]))))

    code = b"\n".join(map(without_inner_declarations, types))
    chains = read_chains(code)
    methods = [name for declared in types for name in declared.methods.values()]
    calls = called_names(code, chains).difference(methods)

    chains |= read_chains(b";".join([annotations, *(declared.header for declared in types)]))
    listed = b" " + b" ".join(chains)
    statics = {name.rpartition(b".")[2] for kind, name in imports if kind == b"static"}
    names = used_types(types[0], statics, chains) | _annotation_types(annotations, types)
    # A variable's name stands alone where it is declared.
    names |= set(_LOWER_CASE_TYPE.findall(listed)) - chains - NO_TYPES
    if statics:
        statics &= {chain.partition(b".")[0].rstrip(b"(#") for chain in chains}
    in_use = {None: names, b"static": statics, b"module": set()}
    return FileFacts(
        loc=loc,
        wmc=len(methods),
        rfc=len(methods) + len(calls),
        lcom=sum(map(lack_of_cohesion, types)),
        package=_unspaced(package[0]).decode() if package else "",
        types=tuple(_declared_types(types)),
        imports=_sorted_text(
            [
                name
                for kind, name in imports
                if name.rpartition(b".")[2] in in_use[kind]
                or (name.endswith(b"*") and kind != b"module")
            ]
        ),
        names=_sorted_text(names),
        qualified=_sorted_text(_QUALIFIED.findall(listed)),
    )


def _simplified(code: bytes) -> bytes:
    """Rewrites the syntax that looks like a call, a variable or a member, and is none."""
    code = code.replace(b"...", b"[]")
    for pattern in _RECORD_PATTERNS:  # `P(int x)` becomes `P _,int x`
        code = pattern.sub(lambda found: found[0].replace(b"(", b" _,").replace(b")", b" "), code)
    if b"when" in code:
        code = _GUARD.sub(rb"\1 ", code.replace(b"  when", b" when"))
    if labels := set(_JUMP_LABEL.findall(code)):
        code = _LABEL.sub(
            lambda label: b"" if label[1] in labels else label[0], _JUMP_LABEL.sub(b"", code)
        )
    return code


def _annotation_types(annotations: bytes, types: list[TypeOutline]) -> set[bytes]:
    """Their names, and in their values the `A` of `A.class` and of `A.CONSTANT`."""
    names = _IN_ANNOTATIONS.findall(annotations)
    return {name or qualifier for name, qualifier in names} - {each.simple_name for each in types}


def _declared_types(types: list[TypeOutline]) -> Iterator[DeclaredType]:
    """A local class counts if it has a superclass. It gets a name that no code can spell."""
    for declared in types:
        if declared.name:
            yield DeclaredType(declared.name, superclass(declared.header))
        local = {name for name, _ in declared.local_types}
        for number, (_, header) in enumerate(declared.local_types):
            parent = superclass(header) if header.startswith(b"class ") else ""
            if parent and parent.encode() not in local:
                yield DeclaredType(f"{declared.name}.{number}", parent)


def _unspaced(code: bytes) -> bytes:
    return code.translate(None, b" \t\r\n")


def _sorted_text(names: Iterable[bytes]) -> tuple[str, ...]:
    return tuple(b" ".join(sorted(set(names))).decode().split())
