"""Imports that change what a name means, or that run for their effect alone. Others are quiet."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from tree_sitter import Node

from faultcast.syntax.differences.findings import Told, told
from faultcast.syntax.differences.placing import FileLedger
from faultcast.syntax.differences.records import Difference, Harmless, Kind, Lines
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.imports import code_of, imports_of
from faultcast.syntax.languages.name_rules import Import
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import first_line, last_line, text_of

_MODULE_PART = re.compile(r"[^./:<>@~#]+")
_IMPORT_OF_TYPES = re.compile(r"(?:import|export)\s+type\s+(?!from\b)")
_FOR_TYPE_CHECKERS = re.compile(
    r"^if (?:\w+\.)?TYPE_CHECKING:.*(?:\n(?:[ \t\r].*)?)*", re.MULTILINE
)
_OWN_MODULE = re.compile(r"[.~#]|@/|(?:crate|super|self)\b")


def account_for_imports(ledger: FileLedger, around: Surroundings) -> None:
    file = ledger.file
    sources = file.before, file.after
    lines = [
        [
            line
            for line in sorted(changed)
            if _is_import(source, line) or _only_gates_import(source, other, line)
        ]
        for source, other, changed in zip(sources, sources[::-1], file.changed_lines, strict=True)
    ]
    if not any(lines):
        return
    is_only_edit = all(difference.harmless for difference in ledger.differences)
    for answer, old, new in _telling_imports(file, around, is_only_edit):
        own = [
            _lines_naming(source, side, imported)
            for source, side, imported in zip(sources, lines, (old, new), strict=True)
        ]
        if any(own):
            before, after = (Lines(side[0], side[-1]) if side else None for side in own)
            difference = Difference(answer.kind, file.path, 0, 0, old=before, new=after)
            ledger.add(difference, answer, own, map(str, answer.description.values))
    _account_for_package(ledger, lines)
    quiet = Difference(Kind.IMPORT_CHANGED, file.path, 0, 0)
    for is_new, side in enumerate(lines):
        for line in set(side) - ledger.covered[is_new]:
            ledger.add(quiet, Harmless.IMPORTS, ([], [line]) if is_new else ([line], []))


def _account_for_package(ledger: FileLedger, lines: list[list[int]]) -> None:
    """Code outside the repository imports a file by the name of its package."""
    file, sources = ledger.file, (ledger.file.before, ledger.file.after)
    own = [
        [line for line in side if source.lines[line - 1].startswith(b"package ")]
        for source, side in zip(sources, lines, strict=True)
    ]
    names = [
        source.lines[side[0] - 1].split()[1].rstrip(b";").decode(errors="replace")
        for source, side in zip(sources, own, strict=True)
        if side
    ]
    if len(set(names)) == 2:
        answer = told(Kind.DECLARATION_CHANGED, "other package", *names)
        ledger.add(Difference(answer.kind, file.path, 0, 0), answer, own, names)


def _is_import(source: SourceFile, line: int) -> bool:
    node = _node_of_kind(source, line, source.language.vocabulary.imports)
    return node is not None and not node.has_error and line not in source.masked_lines


def _only_gates_import(source: SourceFile, other: SourceFile, line: int) -> bool:
    """Whether the line is an attribute, such as `#[cfg(unix)]`, that comes or goes with an import.

    If the other version has the same import under other attributes, the build may differ.
    """
    if not source.lines[line - 1].lstrip().startswith(b"#["):
        return False
    vocabulary = source.language.vocabulary
    first = _node_of_kind(source, line, vocabulary.annotations)
    gated = first
    while gated and gated.type in vocabulary.annotations:
        gated = gated.next_named_sibling
    if not (first and gated and gated.type in vocabulary.imports):
        return False
    both = b"".join(source.lines[first_line(first) - 1 : last_line(gated)])
    return text_of(gated) not in other.text or b"".join(both.split()) in b"".join(
        other.text.split()
    )


def _node_of_kind(source: SourceFile, line: int, kinds: frozenset[str]) -> Node | None:
    """The innermost node of these kinds that holds the start of a line."""
    text = source.lines[line - 1]
    place = (line - 1, len(text) - len(text.lstrip()))
    node = source.tree.root_node.descendant_for_point_range(place, place)
    while node and node.type not in kinds:
        node = node.parent
    return node


def _lines_naming(source: SourceFile, lines: list[int], imported: Import | None) -> list[int]:
    """Of the changed import lines, the first that names this import."""
    names = (imported.module.lstrip("<"), imported.alias) if imported else ()
    naming = (
        line for name in names for line in lines if name and name.encode() in source.lines[line - 1]
    )
    return list(islice(naming, 1))


def _telling_imports(
    file: FileDiff, around: Surroundings, is_only_edit: bool
) -> Iterator[tuple[Told, Import | None, Import | None]]:
    old, new = (
        {(each.module, each.name, each.alias): each for each in imports_of(file.path, source.text)}
        for source in (file.before, file.after)
    )
    gone = [imported for key, imported in old.items() if key not in new]
    fresh = [imported for key, imported in new.items() if key not in old]
    gone_by_alias = {imported.alias: imported for imported in gone if imported.alias.strip("_")}
    for imported in fresh:
        if earlier := gone_by_alias.get(imported.alias):
            if answer := _rebinding(file, earlier, imported, around):
                yield answer, earlier, imported
        elif _runs_for_effect(imported):
            yield told(Kind.CODE_CHANGED, "import runs", imported.module), None, imported
        elif _is_for_types(file.path, file.after, imported):
            continue
        elif _loads_new_library(file, imported, old.values()):
            yield told(Kind.CODE_CHANGED, "now imports", _source_of(imported)), None, imported
        elif is_only_edit and _was_missing(file, imported, around):
            yield _now_imports_name(imported), None, imported
    for imported in filter(_runs_for_effect, gone):
        yield told(Kind.CODE_CHANGED, "import no longer runs", imported.module), imported, None


def _now_imports_name(imported: Import) -> Told:
    """The file may have had other names of the same module before."""
    if imported.name.isidentifier() and imported.name != "default":
        return told(Kind.CODE_CHANGED, "now imports from", imported.name, imported.module)
    return told(Kind.CODE_CHANGED, "now imports", _source_of(imported))


def _is_for_types(path: str, source: SourceFile, imported: Import) -> bool:
    """Whether only a type checker follows the import, so that it loads nothing at run time."""
    code = code_of(path, source.text)
    if _IMPORT_OF_TYPES.match(code, imported.start, imported.end):
        return True
    blocks = _FOR_TYPE_CHECKERS.finditer(code) if "TYPE_CHECKING" in code else ()
    return any(block.start() < imported.start < block.end() for block in blocks)


def _runs_for_effect(imported: Import) -> bool:
    """As `import "./setup"` and Go's `import _ "driver"` do."""
    is_path = "/" in imported.module or "." not in imported.module
    return not imported.name and imported.alias in ("", "_") and is_path


def _loads_new_library(file: FileDiff, imported: Import, before: Iterable[Import]) -> bool:
    """Where an import runs code, it can fail, or draw a library into a build that lacked it."""
    if not file.language.habits.imports_run or re.match(
        file.language.habits.module_noise, imported.module
    ):
        return False
    known = {_library_of(each.module) for each in before}
    return _library_of(imported.module) not in known


def _library_of(module: str) -> str:
    """`os.path` belongs to `os`. A relative path stands for itself."""
    return module.partition(".")[0] or module


def _was_missing(file: FileDiff, imported: Import, around: Surroundings) -> bool:
    """Whether code that the change leaves alone may have needed it."""
    if not imported.alias:  # it takes every name, as an `#include` does
        return len(around.edits) == 1 and not file.written
    name = imported.alias.encode()
    code = file.language.lexer.lex(file.before.text).code
    is_used = re.search(rb"(?<![\w.])%b\b" % re.escape(name), code) is not None
    return is_used and not file.removed


def _rebinding(file: FileDiff, old: Import, new: Import, around: Surroundings) -> Told | None:
    """None if both are spellings of one module, or if the change itself moved the name."""
    noise = file.language.habits.module_noise
    shorter, longer = sorted(
        (_MODULE_PART.findall(re.sub(noise, "", each.module)) for each in (old, new)), key=len
    )
    is_standard = any(re.match(noise, each.module) for each in (old, new))
    is_suffix = bool(shorter) and longer[-len(shorter) :] == shorter
    is_same = shorter == longer or (is_suffix and not is_standard)
    if (is_same and old.name == new.name) or around.is_relocated(new.name, new.module):
        return None
    if _source_of(old) == _source_of(new):
        return told(Kind.CODE_CHANGED, "imported otherwise", new.alias, _source_of(new))
    # Within one project, two ways to a name nearly always lead to the same thing.
    folders = set(file.path.split("/")[:-1]) - {"java", "src", "main", "com", "org"}
    are_own = all(
        _OWN_MODULE.match(each.module)
        or not folders.isdisjoint(re.findall(r"\w+", each.module)[:3])
        for each in (old, new)
    )
    kind = Kind.CODE_CHANGED if are_own else Kind.IMPORT_CHANGED
    return told(kind, "rebound", new.alias, _source_of(new), _source_of(old))


def _source_of(imported: Import) -> str:
    module = imported.module.lstrip("<")
    is_renamed = imported.name not in ("", "*", "default", imported.alias)
    return f"{module}.{imported.name}" if is_renamed else module
