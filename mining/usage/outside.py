"""Edits to a public declaration that break its users outside the repository, where none is seen."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from faultcast.mining.git.tree import Tree
from faultcast.mining.usage.callers import namesakes
from faultcast.mining.usage.change import ChangedCode, FilePair
from faultcast.mining.usage.limits import OutOfWork
from faultcast.syntax.differences.records import Description, Difference, Kind, Lines, described
from faultcast.syntax.languages.name_rules import Declaration, Sort
from faultcast.syntax.names.file_names import FileNames
from faultcast.syntax.names.results import header_of
from faultcast.syntax.names.signatures import Signature, signatures_of
from faultcast.syntax.structure.functions import text_of

_OF_DECLARATIONS = (Kind.DECLARATION_CHANGED, Kind.NEW_CODE, Kind.DELETED_CODE)
_INTERNAL_FOLDER = re.compile(r"(?i)(?:^|/)(?:internal|impl|cmd|app)s?/|testing")
_INTERFACE = re.compile(r"(?<!@)\b(?:interface|trait)\b")
_UNEXPORTED_METHOD = re.compile(rb"(?m)^\s*[a-z]\w*\(")
_THROWS = re.compile(r"\)\s*throws\s+([\w\s,.]+)")
# These words in a build file show that Maven Central or NuGet gets a package from the project.
_BUILD_FILES = ("*pom.xml", "*.gradle", "*.gradle.kts", "*.csproj", "*.props")
_PUBLISHING = (
    *("scm", "distributionManagement", "maven-publish", "mavenPublishing", "MavenPublication"),
    *("PackageId", "PackageLicenseExpression", "PackageProjectUrl"),
)


def with_public_breaks(change: ChangedCode, differences: Sequence[Difference]) -> list[Difference]:
    """Says so at the first such edit of each file, if the project is a library."""
    files = {pair.new.path: pair for pair in change.files}
    breaks: dict[str, Description] = {}
    with suppress(OutOfWork):
        for check in differences:
            is_candidate = check.kind in _OF_DECLARATIONS and not check.harmless
            if not (is_candidate and check.path in files) or _INTERNAL_FOLDER.search(check.path):
                continue
            if fact := _break_by(check, files[check.path], change):
                if not _is_library(change, files.pop(check.path).old):
                    break
                if not _is_private_module(change.before.snapshot.tree, check.path):
                    breaks[check.id] = fact
    return [
        replace(each, facts=(*each.facts, breaks[each.id])) if each.id in breaks else each
        for each in differences
    ]


def _is_library(change: ChangedCode, file: FileNames) -> bool:
    tree = change.after.snapshot.tree
    if file.path.endswith(".go"):
        return file.package != "main" and "main.go" not in tree
    if file.path.endswith(".rs"):
        sources = file.path.partition("src/")[0] + "src/"
        return f"{sources}lib.rs" in tree and f"{sources}main.rs" not in tree
    return bool(tree.mentioning(_PUBLISHING, _BUILD_FILES))


def _is_private_module(tree: Tree, path: str) -> bool:
    """Whether a Rust module on the way to the file is neither `pub` nor exported from."""
    folder, _, name = path.removesuffix(".rs").removesuffix("/mod").rpartition("/")
    if not (path.endswith(".rs") and "/src/" in f"/{folder}/"):
        return False
    parents = (f"{folder}/lib.rs", f"{folder}/mod.rs", f"{folder}.rs")
    text = b"".join(tree.read(parent) for parent in parents if parent in tree)
    module = re.escape(name.encode())
    if re.search(rb"\bpub use [^;]*\b%b\b" % module, text):
        return False
    is_private = re.search(rb"(?<!pub )\bmod %b;" % module, text) is not None
    return is_private or _is_private_module(tree, f"{folder}.rs")


def declared_in_lines(file: FileNames, lines: Lines | None) -> Declaration | None:
    """The first name that these lines declare for use outside a function."""
    found = file.declared_on(range(lines.start, lines.end + 1)) if lines else []
    return min(found, key=lambda declared: declared.node.start_byte, default=None)


def is_public(file: FileNames, declared: Declaration) -> bool:
    """Whether it is declared so, as are the types around it."""
    around = list(_types_around(file, declared))
    is_open = _has_public_header(file, declared) or (
        _is_in_interface(declared) and "private" not in header_of(declared.holder).split()
    )
    return is_open and all(_has_public_header(file, each) for each in around)


def _break_by(check: Difference, pair: FilePair, change: ChangedCode) -> Description | None:
    old, new = declared_in_lines(pair.old, check.old), declared_in_lines(pair.new, check.new)
    for method in pair.new.declared_on(range(check.start, check.end + 1)):
        is_added = pair.old.declarations(method.owner) and not namesakes(pair.old, method)
        if is_added and _is_abstract(method) and is_public(pair.new, method):
            return described("must implement", method.owner, method.name)
    if not (old and is_public(pair.old, old)) or check.trait or old.sort is Sort.VALUE:
        return None
    others = (other for other in change.files if other is not pair)
    has_moved = any(  # as to a base type
        other.new.declarations(old.name) and not other.old.mentions(old.name) for other in others
    )
    if has_moved and not _is_abstract(old):
        return None
    if not check.new:
        return None if pair.new.declarations(old.name) else described("public gone", old.name)
    if not (new and new.name == old.name and old.sort is Sort.FUNCTION):
        return None
    if (thrown := _declared_errors(new)) and not _declared_errors(old):
        return described("public throws", old.name, thrown)
    before = signatures_of(pair.old, old)
    after = [found for each in namesakes(pair.new, old) for found in signatures_of(pair.new, each)]
    if not (before and after):
        return None
    if _is_abstract(new):
        counts = [len(signature.parameters) for signature in after]
        is_other = len(before[0].parameters) not in counts
        return described("must implement anew", new.owner, new.name) if is_other else None
    is_served = any(_takes_calls_of(signature, before[0]) for signature in after)
    return None if is_served else described("public parameters", old.name)


def _declared_errors(function: Declaration) -> str:
    found = _THROWS.search(header_of(function.holder))
    return " ".join(found[1].split()) if found else ""


def _takes_calls_of(new: Signature, old: Signature) -> bool:
    fewest, needed = (sum(each.is_required for each in side.parameters) for side in (old, new))
    return needed <= fewest and (new.takes_more or len(new.parameters) >= len(old.parameters))


def _types_around(file: FileNames, declared: Declaration) -> Iterator[Declaration]:
    """A method in Go or Rust stands outside the declaration of its type."""
    yield from filter(None, map(file.declaration_of, file.scopes_around(declared.holder)))
    yield from (each for each in file.declarations(declared.owner) if each.sort is Sort.TYPE)


def _has_public_header(file: FileNames, declared: Declaration) -> bool:
    up_to_name = text_of(declared.holder)[: declared.node.end_byte - declared.holder.start_byte]
    return re.search(file.source.language.habits.public, up_to_name) is not None


def _is_in_interface(declared: Declaration) -> bool:
    return declared.sort is Sort.FUNCTION and bool(_INTERFACE.search(_opening_of_type(declared)))


def _is_abstract(declared: Declaration) -> bool:
    """Whether it is a method of an interface that anyone may implement, and has no body there."""
    has_body = len(header_of(declared.holder).encode()) < len(text_of(declared.holder))
    return _is_in_interface(declared) and not (has_body or _is_sealed(declared))


def _is_sealed(method: Declaration) -> bool:
    """In Go, no other package can implement an interface that has an unexported method."""
    if method.scope and method.holder.type == "method_elem":
        return _UNEXPORTED_METHOD.search(text_of(method.scope)) is not None
    return "sealed" in _opening_of_type(method)


def _opening_of_type(member: Declaration) -> str:
    return header_of(member.scope).partition("{")[0] if member.scope else ""
